"""The lines that a stdio program reads, and those that it prints."""

import json
import re
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from arena_bots.strategy import AnyTurn, RawIndex
from arena_games.game import MalformedActionError
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2

LONGEST_QUOTE = 200
_INDEX = re.compile(r"[0-9]{1,9}")
_ANSWER_KEYS = {"action", "note", "error"}


class StrayOutputError(Exception):
    def __init__(self, line: str, turn: AnyTurn | None = None) -> None:
        """With `turn`, the line came in place of its answer."""
        advice = (
            "Print one line for each turn, with only the answer; anything else goes to standard "
            "error"
        )
        if read_wishes(line):
            advice = "Print and flush such a line at the start, before reading any input"
        elif turn and (near := _nearest_text(line, turn)):
            advice += f". An action's text must be exactly one of action_texts, such as {near!r}"
        super().__init__(
            f"the bot printed {line[:LONGEST_QUOTE]!r}, which is not the answer to a turn. {advice}"
        )


class BotError(Exception):
    """The program gave a match up, or named an action that it may not play."""


class Wishes(NamedTuple):
    """What a program may ask for as it starts."""

    one_match_at_a_time: bool = False
    match_ends: bool = False


class Answer(NamedTuple):
    choice: RawIndex | BotError
    note: str = ""


def turn_line(turn: AnyTurn) -> bytes:
    decision = game_class(turn.game).codec.schema.Decision.FromString(turn.message.decision.value)
    fields = {
        "game": turn.game,
        "match_id": turn.match_id,
        "seat": turn.seat,
        "move_time_ms": turn.message.move_time_ms,
        "time_bank_ms": turn.message.time_bank_ms,
        "seed": turn.seed,
        "action_count": len(turn.legal_actions),
        "observation": _as_json(decision.observation),
        "legal_actions": [_action_as_json(turn.game, action) for action in turn.legal_actions],
        "action_texts": _action_texts(turn),
    }
    return _line(fields)


def end_line(end: arena_pb2.MatchEnd) -> bytes:
    observation = game_class(end.game).codec.schema.Observation.FromString(end.observation.value)
    fields = {
        "ended": True,
        "game": end.game,
        "match_id": end.match_id,
        "seat": end.seat,
        "ranks": list(end.ranks),
        "scores": list(end.scores),
        "faults": list(map(_as_json, end.faults)),
        "observation": _as_json(observation),
    }
    return _line(fields)


def read_wishes(line: str) -> Wishes | None:
    """Returns None for any other line."""
    fields = _object(line)
    are_truths = all(isinstance(value, bool) for value in fields.values())
    return (
        Wishes(**fields) if fields and are_truths and fields.keys() <= {*Wishes._fields} else None
    )


def read_answer(line: str, turn: AnyTurn) -> Answer | None:
    """Reads an index, an action's text or a JSON object. Returns None for any other line."""
    fields = _object(line)
    if not fields:
        choice = _choice(line, turn)
        return None if choice is None else Answer(choice)
    action, error, note = (fields.get(key) for key in ("action", "error", "note"))
    if fields.keys() - _ANSWER_KEYS or (action is None and error is None):
        return None
    if error is not None:
        return Answer(BotError(error))
    choice = _choice(str(action).strip(), turn)
    return Answer(_illegal(action, turn) if choice is None else choice, _text(note))


def _choice(text: str, turn: AnyTurn) -> RawIndex | BotError | None:
    if _INDEX.fullmatch(text):
        return RawIndex(text)
    try:
        action = game_class(turn.game).from_view(turn.observation).parse_action(text)
    except MalformedActionError:
        return None
    actions = turn.legal_actions
    return RawIndex(actions.index(action)) if action in actions else _illegal(text, turn)


def _illegal(action: object, turn: AnyTurn) -> BotError:
    text = _text(action)[:LONGEST_QUOTE]
    example = _nearest_text(text, turn) or _action_texts(turn)[0]
    return BotError(
        f"the bot played {text!r}, which is not among this turn's action_texts, such as {example!r}"
    )


def _nearest_text(text: str, turn: AnyTurn) -> str | None:
    """The legal action of the same first word that has the most of these characters."""
    words, characters = text.lower().split(), Counter(text.lower())
    alike = [legal for legal in _action_texts(turn) if legal.lower().split()[:1] == words[:1]]
    return max(alike, key=lambda legal: (characters & Counter(legal)).total(), default=None)


def _action_texts(turn: AnyTurn) -> list[str]:
    game = game_class(turn.game).from_view(turn.observation)
    return [game.action_text(action) for action in turn.legal_actions]


def _text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _object(line: str) -> dict[str, Any]:
    try:
        return dict(json.loads(line)) if line.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def _as_json(message: Message) -> dict[str, Any]:
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


@lru_cache(1 << 14)
def _action_as_json(game: str, action: Hashable) -> dict[str, Any]:
    codec = game_class(game).codec
    return _as_json(codec.schema.Action.FromString(codec.encode_action(action)))
