"""Checks of the rules as the referee uses them."""

import json
import re
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from arena_games.chance import KeyedLuck
from arena_games.conformance.error import ConformanceError, require, require_equal
from arena_games.conformance.scripted_luck import can_draw
from arena_games.game import CHANCE, OVER, AnyGame, MalformedActionError, rank_by
from arena_games.match import replay
from arena_games.record import Record

_SCORE_LIMIT = 1 << 31
# A die thrown twice may agree with itself by accident.
_REPEATED_DRAWS = 3
_CHANCE_TRIES = 1000


def check_declaration(game: AnyGame) -> None:
    require(
        re.fullmatch("[a-z][a-z0-9_]*", game.name),
        "`name` must be lower-case letters, digits and underscores",
        game.name,
    )
    require(game.title.strip(), "`title` must not be empty")
    require(game.rules_version >= 1, "`rules_version` must be at least 1")
    require(min(game.player_counts) >= 2, "`player_counts` must all be at least 2")
    for message in ("Observation", "Action", "Decision"):
        require(hasattr(game.codec.schema, message), f"the schema must have a message {message}")
    decision = game.codec.schema.Decision.DESCRIPTOR
    require_equal(
        {field.number: field.name for field in decision.fields},
        {1: "observation", 2: "legal_actions"},
        "the schema's Decision must have just the fields observation = 1 and legal_actions = 2",
    )
    for text in ("", " ", "no such action", "\0"):
        _check_parse(game, text, must_fail=True)


def next_action(game: AnyGame, state: Any, places: set[str], rng: Random) -> Any:
    """Checks the choices of an unfinished position, and returns one of them at random."""
    actor = game.actor(state)
    if actor == CHANCE:
        place, key = game.chance_place(state), rng.randbytes(16)
        require(place not in places, "`chance_place` must be unique within a match", place)
        places.add(place)
        action = game.sample_chance(state, KeyedLuck(key, place))
        for _ in range(_REPEATED_DRAWS):
            again = game.sample_chance(state, KeyedLuck(key, place))
            require_equal(action, again, "`sample_chance` must draw only on the luck it is given")
        require(
            game.chance_allows(state, action),
            "`chance_allows` must accept what `sample_chance` draws",
            action,
        )
        return action
    require(actor in range(game.players), "`actor` must be a seat, CHANCE or OVER", actor)
    actions = game.legal_actions(state)
    require(isinstance(actions, tuple) and actions, "`legal_actions` must be a tuple, not empty")
    require(len(set(actions)) == len(actions), "`legal_actions` must be distinct", actions)
    require_equal(actions, game.legal_actions(state), "`legal_actions` must be deterministic")
    return rng.choice(actions)


def check_text(game: AnyGame, action: Any) -> None:
    text = game.action_text(action)
    require(text and text.isprintable(), "`action_text` must be one line, not empty", text)
    require_equal(game.parse_action(text), action, "`parse_action` must invert `action_text`")


def check_position(game: AnyGame, state: Any, action: Any, played: Sequence[Any]) -> None:
    """The slower checks, of a position and the action to be played. `played` are seats' actions."""
    require(game.describe_state(state), "`describe_state` must not be empty")
    if game.actor(state) == OVER:
        return
    require(game.narrate(state, action, None), "`narrate` must not be empty")
    text = game.action_text(action)
    for mangled in (text[:-1], text + "9", text + " x", text.split()[0], text[:-1] + "²"):
        _check_parse(game, mangled, must_fail=False)
    if game.actor(state) != CHANCE:
        for legal in game.legal_actions(state):
            check_text(game, legal)
        return
    draw = partial(game.sample_chance, state)
    for other in dict.fromkeys(played):
        # A game whose actions are plain numbers may use the same ones for seats and for chance.
        require(
            not game.chance_allows(state, other) or can_draw(draw, other, Random(0), _CHANCE_TRIES),
            "`chance_allows` must refuse an action that `sample_chance` never draws",
            other,
        )


def check_result(game: AnyGame, state: Any) -> None:
    ranks, scores = result = game.result(state)
    require(
        all(isinstance(part, tuple) and len(part) == game.players for part in result),
        "`result` must hold tuples with a rank and a score for each seat",
        result,
    )
    require(
        all(type(score) is int and abs(score) < _SCORE_LIMIT for score in scores),
        "scores must be 32-bit integers",
        scores,
    )
    require(
        ranks == rank_by([-rank for rank in ranks]),
        "ranks must start at 1 and skip the places that ties take up (1, 2, 2, 4)",
        ranks,
    )


def check_replay(game: AnyGame, states: Sequence[Any], texts: Sequence[str]) -> None:
    """Checks that the record leads a new instance of the game through the very same states."""
    # Options reach a worker, and `replay`, as JSON.
    fresh = type(game)(game.players, json.loads(json.dumps(game.options)))
    actors = [None if actor == CHANCE else actor for actor in map(game.actor, states[:-1])]
    record = Record(list(zip(actors, texts, strict=True)), *game.result(states[-1]), faults=())
    for state, match in zip(states, replay(fresh, record), strict=True):
        require_equal(state, match.state, "a record must replay to the same states")
    require_equal(record, match.record(), "a record must replay to the same result")


def _check_parse(game: AnyGame, text: str, *, must_fail: bool) -> None:
    promise = "`parse_action` must raise MalformedActionError for a text that is no action"
    try:
        game.parse_action(text)
    except MalformedActionError:
        return
    except Exception as error:
        raise ConformanceError(f"{promise}, but {text!r} raised {error!r}") from error
    require(not must_fail, promise, text)
