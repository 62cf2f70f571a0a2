"""Checks of what a seat is shown.

A twin is a state that `sample_state` draws from a seat's view. It differs from the true state only
in what the seat may not know, so the seat must be shown exactly the same in both.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any
from xml.etree import ElementTree

from google.protobuf.message import DecodeError

from arena_games.chance import KeyedLuck
from arena_games.conformance.error import ConformanceError, require, require_equal
from arena_games.conformance.scripted_luck import ScriptedLuck
from arena_games.game import CHANCE, OVER, AnyGame
from arena_games.match import Match
from arena_games.messages import match_end

_NEARBY_CHANCES = 40


def check_codec(game: AnyGame, state: Any, seat: int) -> None:
    codec, view = game.codec, game.view(state, seat)
    data = codec.encode_observation(view)
    observation = _parsed(codec.schema.Observation, data)
    decoded = codec.decode_observation(data)
    require_equal(view, decoded, "`decode_observation` must invert `encode_observation`")
    # A bot in another language reads what the schema says, not the codec's way of writing it.
    require_equal(
        view,
        codec.decode_observation(observation.SerializeToString()),
        "`decode_observation` must read an Observation as protobuf itself writes it",
    )
    rebuilt = type(game).from_view(decoded)
    require_equal(game.players, rebuilt.players, "`from_view` must restore the table size")
    if game.actor(state) == seat:
        actions = game.legal_actions(state)
        data = codec.encode_decision(view, actions)
        require_equal(
            actions, codec.legal_actions_of(data), "`decode_action` must invert `encode_action`"
        )
        decision = _parsed(codec.schema.Decision, data)
        require_equal(len(actions), len(decision.legal_actions), "a Decision must hold each action")


def draw_twin(game: AnyGame, state: Any, seat: int, rng: Random) -> Any:
    """Draws a state as a bot does: from the decoded view, with the game that `from_view` makes."""
    view = game.codec.decode_observation(game.codec.encode_observation(game.view(state, seat)))
    rebuilt, key = type(game).from_view(view), rng.randbytes(16)
    twin = rebuilt.sample_state(view, KeyedLuck(key, "twin"))
    require_equal(
        twin,
        game.sample_state(game.view(state, seat), KeyedLuck(key, "twin")),
        "`sample_state` must depend only on the view and the luck that it is given",
    )
    require_equal(
        view,
        game.view(twin, seat),
        f"a state from `sample_state` must give back its view; seat {seat}'s may hold a secret",
    )
    return twin


def check_twin(game: AnyGame, state: Any, twin: Any, seat: int) -> None:
    shown, shown_in_twin = _shown(game, state, seat), _shown(game, twin, seat)
    for what in {**shown, **shown_in_twin}:
        require_equal(
            shown.get(what),
            shown_in_twin.get(what),
            f"{what} must not depend on what seat {seat} cannot see",
        )


def check_narration(game: AnyGame, state: Any, twin: Any, seat: int, rng: Random) -> None:
    """Checks that two moves that a seat's views cannot tell apart are told to it alike."""
    told: dict[bytes, list[str | None]] = {}
    drawing = game.drawing()
    for position, action in _nearby_moves(game, state, twin, rng):
        after = game.codec.encode_observation(game.view(game.apply(position, action), seat))
        words: list[str | None] = [game.narrate(position, action, seat)]
        if drawing:
            words.append(drawing.narrate(position, action, seat, _names(game)))
            words.append(game.action_text(action) if drawing.is_public(action) else None)
        require_equal(
            told.setdefault(after, words),
            words,
            f"`narrate` must not tell seat {seat} what its view does not",
        )


def check_state_drawing(game: AnyGame, state: Any) -> None:
    if drawing := game.drawing():
        _check_svg(drawing.draw_state(state, _names(game)), "draw_state")


def _nearby_moves(game: AnyGame, state: Any, twin: Any, rng: Random) -> Iterator[tuple[Any, Any]]:
    actor = game.actor(state)
    positions = [position for position in (state, twin) if game.actor(position) == actor]
    if actor == CHANCE:
        # Two unrelated deals almost never give a seat the same hand; two nearly equal ones do.
        luck = ScriptedLuck((), rng)
        game.sample_chance(state, luck)
        for script in (luck.answers, *islice(luck.neighbours(), _NEARBY_CHANCES)):
            for position in positions:
                yield position, game.sample_chance(position, ScriptedLuck(script, rng))
    elif actor != OVER:
        for position in positions:
            for action in game.legal_actions(position):
                yield position, action


def _shown(game: AnyGame, state: Any, seat: int) -> dict[str, Any]:
    view = game.view(state, seat)
    shown: dict[str, Any] = {
        "the encoded observation": game.codec.encode_observation(view),
        "`describe_view`": game.describe_view(view),
    }
    if drawing := game.drawing():
        shown["`draw_view`"] = drawing.draw_view(view, _names(game))
        _check_svg(shown["`draw_view`"], "draw_view")
        shown["`recount`"] = drawing.recount(view, _names(game))
    if game.actor(state) == seat:
        shown["`legal_actions`"] = actions = game.legal_actions(state)
        shown["the encoded decision"] = game.codec.encode_decision(view, actions)
    elif game.actor(state) == OVER:
        match = Match(game, None)
        match.state, match.seat = state, OVER
        shown["`result`"] = game.result(state)
        shown["the MatchEnd"] = match_end(match, match.record(), "match", seat).SerializeToString()
    return shown


def _parsed(message_class: Any, data: bytes) -> Any:
    promise = f"the codec's bytes must be the schema's {message_class.__name__} and no more"
    try:
        message = message_class.FromString(data)
    except DecodeError as error:
        raise ConformanceError(f"{promise}: {error}") from error
    size = message.ByteSize()
    message.DiscardUnknownFields()
    require(message.ByteSize() == size, promise, data)
    return message


def _names(game: AnyGame) -> list[str]:
    # With markup, which breaks a drawing that does not escape it.
    return [f"<bot & {seat}" for seat in range(game.players)]


def _check_svg(svg: str, method: str) -> None:
    promise = f"`{method}` must return well-formed SVG, with the bots' names escaped"
    try:
        panels = ElementTree.fromstring(f"<picture>{svg}</picture>")
    except ElementTree.ParseError as error:
        raise ConformanceError(f"{promise}: {error}") from error
    tags = {panel.tag.rpartition("}")[2] for panel in panels}
    require(tags == {"svg"}, promise, tags)
