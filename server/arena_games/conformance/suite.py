"""Plays random matches and runs the checks along them."""

from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from arena_games.chance import KeyedLuck
from arena_games.conformance import encodings, rules, secrecy
from arena_games.conformance.error import located, require, require_equal
from arena_games.conformance.kernel import KernelCheck
from arena_games.conformance.scripted_luck import can_draw
from arena_games.game import CHANCE, OVER, AnyGame
from arena_games.kernel.library import kernel_of

_LONGEST_MATCH = 20_000
_POSITIONS_A_MATCH = 16
_SEARCHES_A_MATCH = 4
# Fresh starts get out of dead ends, and a long last one may try all luck.
_TRIES_BY_START = (1000,) * 10 + (10_000,)


@dataclass
class Report:
    """How much was checked."""

    moves: int = 0
    #: States drawn from a view that differed from the true one, and looked the same to the seat.
    twins: int = 0
    #: Searches for luck with which `sample_state` draws the true state, and how many found it. The
    #: others ran out of tries, which proves nothing.
    true_states_sought: int = 0
    true_states_drawn: int = 0
    #: Turns that the game's kernel wrote as its rules do. 0 if no kernel is in use.
    kernel_turns: int = 0


def check_game(
    game: AnyGame, *, matches: int = 10, seed: int = 0, hidden_information: bool = True
) -> Report:
    """Checks a game along random matches. Raises `ConformanceError` at the first broken promise.

    The same seed makes the same checks. Pass `hidden_information=False` for a game in which every
    seat sees the whole state. A kernel that is in use is checked against the rules.
    """
    if matches < 1:
        raise ValueError(f"matches must be at least 1, not {matches}")
    rng, report = Random(seed), Report()
    with located(game, []):
        rules.check_declaration(game)
    for _ in range(matches):
        _check_match(game, rng, report)
    with located(game, []):
        require(
            report.twins or not hidden_information,
            "every view gave away the whole state; if that is meant, pass hidden_information=False",
        )
        require(report.true_states_drawn, "`sample_state` must be able to draw the true state")
    if kernel := kernel_of(type(game)):
        check = KernelCheck(game, kernel, rng)
        report.kernel_turns = sum(check.check_match() for _ in range(matches))
    return report


def _check_match(game: AnyGame, rng: Random, report: Report) -> None:
    states, actions, texts = _play(game, rng)
    report.moves += len(actions)
    played = [a for s, a in zip(states, actions, strict=False) if game.actor(s) != CHANCE]
    places = range(len(states))
    spread = rng.sample(places, min(_POSITIONS_A_MATCH, len(places)))
    for place in sorted({*places[:2], *spread, places[-1]}):
        state, action = states[place], actions[place] if place < len(actions) else None
        with located(game, texts[:place]):
            rules.check_position(game, state, action, played)
            secrecy.check_state_drawing(game, state)
            # The seat to move and one other, so that the cost does not grow with the table.
            mover = game.actor(state) if game.actor(state) >= 0 else rng.randrange(game.players)
            for seat in (mover, (mover + rng.randrange(1, game.players)) % game.players):
                secrecy.check_codec(game, state, seat)
                if seat == mover:
                    encodings.check_decoders(game, state, seat, Random(place))
                twin = secrecy.draw_twin(game, state, seat, rng)
                secrecy.check_twin(game, state, twin, seat)
                secrecy.check_narration(game, state, twin, seat, rng)
                report.twins += twin != state
    for place in spread[:_SEARCHES_A_MATCH]:
        with located(game, texts[:place]):
            _seek_true_state(game, states[place], rng, report)
    with located(game, texts):
        rules.check_replay(game, states, texts)
        _check_rebuilt_game(game, states, actions, rng)


def _play(game: AnyGame, rng: Random) -> tuple[list[Any], list[Any], list[str]]:
    actions: list[Any] = []
    texts: list[str] = []
    places: set[str] = set()
    with located(game, texts):
        states = [game.start()]
        while game.actor(state := states[-1]) != OVER:
            require(
                len(actions) < _LONGEST_MATCH, f"random play must end in {_LONGEST_MATCH} moves"
            )
            action = rules.next_action(game, state, places, rng)
            rules.check_text(game, action)
            after = game.apply(state, action)
            require(after is not state, "`apply` must return a new state, not change the old one")
            require_equal(after, game.apply(state, action), "`apply` must be a pure function")
            states.append(after)
            actions.append(action)
            texts.append(game.action_text(action))
        rules.check_result(game, state)
    return states, actions, texts


def _seek_true_state(game: AnyGame, state: Any, rng: Random, report: Report) -> None:
    seat = rng.randrange(game.players)
    draw = partial(game.sample_state, game.view(state, seat))
    for tries in _TRIES_BY_START:
        if (found := can_draw(draw, state, rng, tries)) is not None:
            break
    require(
        found is not False,
        f"`sample_state` must be able to draw the true state, but from seat {seat}'s view no luck "
        "gives",
        state,
    )
    report.true_states_sought += 1
    report.true_states_drawn += bool(found)


def _check_rebuilt_game(game: AnyGame, states: list[Any], actions: list[Any], rng: Random) -> None:
    """Checks that `from_view`'s game, the only one a searching bot has, keeps the options."""
    promise = "the game that `from_view` makes must have the same options and play the same"
    rebuilt = type(game).from_view(game.view(states[0], rng.randrange(game.players)))
    require_equal(states[0], rebuilt.start(), promise)
    for state, action, after in zip(states, actions, states[1:], strict=False):
        if game.actor(state) == CHANCE:
            key = rng.randbytes(16)
            drawn = game.sample_chance(state, KeyedLuck(key, "chance"))
            require_equal(drawn, rebuilt.sample_chance(state, KeyedLuck(key, "chance")), promise)
        else:
            require_equal(game.legal_actions(state), rebuilt.legal_actions(state), promise)
        require_equal(after, rebuilt.apply(state, action), promise)
        require_equal(game.actor(after), rebuilt.actor(after), promise)
    require_equal(game.result(states[-1]), rebuilt.result(states[-1]), promise)
