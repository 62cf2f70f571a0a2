"""Converts views and actions to and from hanamikoji.proto.

An observation is joined from a few pieces, each of which takes few values. The generated classes
encode and decode a piece the first time that it is met, and after that it is looked up.
"""

import re
from functools import cache, lru_cache
from typing import Any

from arena_games.codec import Codec
from arena_games.game import CHANCE, OVER
from arena_games.hanamikoji.actions import Action, Event, Kind
from arena_games.hanamikoji.cards import CHARM, Cards, Counts, Favour
from arena_games.hanamikoji.rules import build
from arena_games.hanamikoji.view import View
from arena_proto.hanamikoji.v1 import hanamikoji_pb2 as schema

_NUMBERS: dict[Kind, Any] = {kind: schema.Kind.Value(f"KIND_{kind.name}") for kind in Kind}
_KINDS = {number: kind for kind, number in _NUMBERS.items()}
_NOBODY = -1
_CACHED_PIECES = 1 << 14

# Cuts what `encode_observation` made at its fields' tags. After `max_rounds` every value is too
# small to be mistaken for one of those tags.
_PIECES = re.compile(
    rb"""( (?:\x08.|) (?:\x10.|) (?:\x18.|)      # seat, to_move, finished
           (?:\x20[\x80-\xff]*.|)                # round
           \x28[\x80-\xff]*.                     # max_rounds
           [^\x52\x58\x62\x6a\x72]* )            # pile_size to opponent_unused
         (?:\x52.([\x00-\x06]+)|)                # hand
         ([^\x6a\x72]*)                          # secret, discards
         (?:\x6a.([^\x72]+)|)                    # offer
         \x72\x07(.{7}) \x7a\x07(.{7})           # placed, opponent_placed
         (\x82\x01\x07.{7}) \x8a\x01\x07.{7}     # favour, charm
    """,
    re.DOTALL | re.VERBOSE,
)
_HISTORY_TAG = b"\x92\x01"


def _encoded(**fields: Any) -> bytes:
    return schema.Observation(**fields).SerializeToString()


def _action_message(action: Action) -> schema.Action:
    return schema.Action(kind=_NUMBERS[action.kind], cards=action.cards)


@lru_cache(_CACHED_PIECES)
def _encode_progress(
    seat: int,
    actor: int,
    round_number: int,
    max_rounds: int,
    pile_size: int,
    opponent_hand_size: int,
    unused: tuple[Kind, ...],
    opponent_unused: tuple[Kind, ...],
) -> bytes:
    return _encoded(
        seat=seat,
        to_move=actor if actor >= 0 else None,
        finished=actor == OVER,
        round=round_number,
        max_rounds=max_rounds,
        pile_size=pile_size,
        opponent_hand_size=opponent_hand_size,
        unused=[_NUMBERS[kind] for kind in unused],
        opponent_unused=[_NUMBERS[kind] for kind in opponent_unused],
    )


@lru_cache(_CACHED_PIECES)
def _decode_progress(data: bytes) -> tuple[Any, ...]:
    message = schema.Observation.FromString(data)
    pause = OVER if message.finished else CHANCE
    return (
        message.seat,
        message.to_move if message.HasField("to_move") else pause,
        message.round,
        message.max_rounds,
        message.pile_size,
        message.opponent_hand_size,
        tuple(_KINDS[number] for number in message.unused),
        tuple(_KINDS[number] for number in message.opponent_unused),
    )


@cache
def _encode_hand(hand: Cards) -> bytes:
    return _encoded(hand=hand)


@cache
def _encode_face_down(secret: int | None, discards: Cards) -> bytes:
    return _encoded(secret=secret, discards=discards)


@cache
def _decode_face_down(data: bytes) -> tuple[int | None, Cards]:
    message = schema.Observation.FromString(data)
    return message.secret if message.HasField("secret") else None, tuple(message.discards)


@cache
def _encode_offer(offer: Action) -> bytes:
    return _encoded(offer=_action_message(offer))


@cache
def _decode_action(data: bytes) -> Action:
    message = schema.Action.FromString(data)
    return Action(_KINDS[message.kind], message.cards)


@cache
def _encode_placed(placed: Counts) -> bytes:
    return _encoded(placed=placed)


@cache
def _encode_opponent_placed(placed: Counts) -> bytes:
    return _encoded(opponent_placed=placed)


@cache
def _encode_geishas(favour: Favour) -> bytes:
    return _encoded(favour=[_NOBODY if seat is None else seat for seat in favour], charm=CHARM)


@cache
def _decode_favour(data: bytes) -> Favour:
    seats = schema.Observation.FromString(data).favour
    return tuple(None if seat == _NOBODY else seat for seat in seats)


class _EncodedEvents(dict[Event, bytes]):
    def __missing__(self, event: Event) -> bytes:
        message = schema.Event(seat=event.seat, kind=_NUMBERS[event.kind], cards=event.cards)
        return self.setdefault(event, _encoded(history=[message]))


class _DecodedEvents(dict[bytes, Event]):
    def __missing__(self, data: bytes) -> Event:
        [message] = schema.Observation.FromString(_HISTORY_TAG + data).history
        return self.setdefault(data, Event(message.seat, _KINDS[message.kind], message.cards))


_encode_event = _EncodedEvents().__getitem__
_decode_event = _DecodedEvents().__getitem__


class HanamikojiCodec(Codec[View, Action]):
    def __init__(self) -> None:
        super().__init__(schema)

    def encode_observation(self, view: View) -> bytes:
        hand, secret, discards, offer, placed, opponent_placed, favour, history = view[8:]
        return b"".join(
            [
                _encode_progress(*view[:8]),
                _encode_hand(hand),
                _encode_face_down(secret, discards),
                _encode_offer(offer) if offer else b"",
                _encode_placed(placed),
                _encode_opponent_placed(opponent_placed),
                _encode_geishas(favour),
                *map(_encode_event, history),
            ]
        )

    def decode_observation(self, data: bytes) -> View:
        pieces = _PIECES.match(data)
        if pieces is None:
            raise ValueError("not an observation of Hanamikoji")
        progress, hand, face_down, offer, placed, opponent_placed, favour = pieces.groups(b"")
        view: View = build(
            View,
            (
                *_decode_progress(progress),
                tuple(hand),
                *_decode_face_down(face_down),
                _decode_action(offer) if offer else None,
                tuple(placed),
                tuple(opponent_placed),
                _decode_favour(favour),
                tuple(map(_decode_event, data[pieces.end() :].split(_HISTORY_TAG)[1:])),
            ),
        )
        return view

    def encode_action(self, action: Action) -> bytes:
        return _action_message(action).SerializeToString()

    def decode_action(self, data: bytes) -> Action:
        return _decode_action(data)
