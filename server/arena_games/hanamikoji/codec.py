"""Converts views and actions to and from hanamikoji.proto.

An observation is joined from a few pieces, each of which takes few values. The generated classes
encode a piece the first time that it is met. It is decoded piece by piece too, as
`arena_games.recall` describes.
"""

from functools import cache, lru_cache
from typing import Any

from google.protobuf.message import DecodeError

from arena_games.codec import Codec
from arena_games.game import CHANCE, OVER
from arena_games.hanamikoji.actions import Action, Event, Kind
from arena_games.hanamikoji.cards import CHARM, GEISHAS, Favour
from arena_games.hanamikoji.rules import build
from arena_games.hanamikoji.view import View
from arena_games.recall import UnusualEncodingError, piece_decoder, remembered
from arena_games.wire import VARINT
from arena_proto.hanamikoji.v1 import hanamikoji_pb2 as schema

_NUMBERS: dict[Kind, Any] = {kind: schema.Kind.Value(f"KIND_{kind.name}") for kind in Kind}
_KINDS = {number: kind for kind, number in _NUMBERS.items()}
_NOBODY = -1
_CACHED_PIECES = 1 << 14

#: The fields of a `View` that come before `hand`.
_Progress = tuple[int, int, int, int, int, int, tuple[Kind, ...], tuple[Kind, ...]]


class HanamikojiCodec(Codec[View, Action]):
    def __init__(self) -> None:
        super().__init__(schema)

    def encode_observation(self, view: View) -> bytes:
        return b"".join(
            [
                _encode_progress(view[:8]),
                _encode_field("hand", view.hand),
                _encode_field("secret", view.secret),
                _encode_field("discards", view.discards),
                _encode_offer(view.offer),
                _encode_field("placed", view.placed),
                _encode_field("opponent_placed", view.opponent_placed),
                _encode_geishas(view.favour),
                *map(_encode_event, view.history),
                _encode_field("drawn", view.drawn),
            ]
        )

    def decode_observation(self, data: bytes) -> View:
        try:
            return _decode_pieces(data)
        except (UnusualEncodingError, DecodeError, ValueError):
            pass
        message = schema.Observation.FromString(data)
        if len(message.favour) != len(GEISHAS):
            raise ValueError("not an observation of Hanamikoji")
        return View(
            *_progress_of(message),
            tuple(message.hand),
            _secret_of(message),
            tuple(message.discards),
            _offer_of(message),
            tuple(message.placed),
            tuple(message.opponent_placed),
            _favour_of(message),
            _history_of(message),
            tuple(message.drawn),
        )

    def encode_action(self, action: Action) -> bytes:
        return _action_message(action).SerializeToString()

    def decode_action(self, data: bytes) -> Action:
        message = schema.Action.FromString(data)
        if message.kind not in _KINDS:
            raise ValueError(f"this SDK does not know actions of kind {message.kind}")
        return Action(_KINDS[message.kind], message.cards[:])


def _encoded(**fields: Any) -> bytes:
    return schema.Observation(**fields).SerializeToString()


@cache
def _encode_field(name: str, value: object) -> bytes:
    return _encoded(**{name: value})


def _action_message(action: Action) -> schema.Action:
    return schema.Action(kind=_NUMBERS[action.kind], cards=action.cards)


@lru_cache(_CACHED_PIECES)
def _encode_progress(progress: _Progress) -> bytes:
    seat, actor, round_number, max_rounds, pile_size, hand_size, unused, opponent_unused = progress
    return _encoded(
        seat=seat,
        to_move=actor if actor >= 0 else None,
        finished=actor == OVER,
        round=round_number,
        max_rounds=max_rounds,
        pile_size=pile_size,
        opponent_hand_size=hand_size,
        unused=[_NUMBERS[kind] for kind in unused],
        opponent_unused=[_NUMBERS[kind] for kind in opponent_unused],
    )


def _progress_of(message: schema.Observation) -> _Progress:
    pause = OVER if message.finished else CHANCE
    return (
        message.seat,
        message.to_move if message.HasField("to_move") else pause,
        message.round,
        message.max_rounds,
        message.pile_size,
        message.opponent_hand_size,
        tuple([_KINDS[number] for number in message.unused if number in _KINDS]),
        tuple([_KINDS[number] for number in message.opponent_unused if number in _KINDS]),
    )


def _secret_of(message: schema.Observation) -> int | None:
    return message.secret if message.HasField("secret") else None


@cache
def _encode_offer(offer: Action | None) -> bytes:
    return _encoded(offer=_action_message(offer)) if offer else b""


def _offer_of(message: schema.Observation) -> Action | None:
    offer = message.offer
    return Action(_KINDS[offer.kind], offer.cards) if offer.kind in _KINDS else None


@cache
def _encode_geishas(favour: Favour) -> bytes:
    return _encoded(favour=[_NOBODY if seat is None else seat for seat in favour], charm=CHARM)


def _favour_of(message: schema.Observation) -> Favour:
    return tuple([None if seat == _NOBODY else seat for seat in message.favour])


@cache
def _encode_event(event: Event) -> bytes:
    message = schema.Event(seat=event.seat, kind=_NUMBERS[event.kind], cards=event.cards)
    return _encoded(history=[message])


def _history_of(message: schema.Observation) -> tuple[Event, ...]:
    known = [event for event in message.history if event.kind in _KINDS]
    return tuple([Event(event.seat, _KINDS[event.kind], event.cards) for event in known])


def _tag(field: str, wire_type: int = 2) -> bytes:
    """The first byte of a field."""
    return VARINT[schema.Observation.DESCRIPTOR.fields_by_name[field].number << 3 | wire_type][:1]


_HAND, _DISCARDS, _OFFER, _PLACED, _OPPONENT_PLACED, _FAVOUR, _HISTORY = map(
    _tag, ("hand", "discards", "offer", "placed", "opponent_placed", "favour", "history")
)
_SECRET = _tag("secret", wire_type=0)
_DRAWN = _tag("drawn")


def _decode_pieces(data: bytes) -> View:
    # But for a rare number of rounds, every value is too small to look like one of these tags.
    data, _, drawn = data.partition(_DRAWN)
    events = data.split(_HISTORY)
    rest, _, favour = events.pop(0).partition(_FAVOUR)
    rest, _, opponent_placed = rest.partition(_OPPONENT_PLACED)
    rest, _, placed = rest.partition(_PLACED)
    rest, _, offer = rest.partition(_OFFER)
    rest, _, discards = rest.partition(_DISCARDS)
    rest, _, secret = rest.partition(_SECRET)
    progress, _, hand = rest.partition(_HAND)
    cards = (
        _decode_numbers(hand),
        _decode_secret(secret),
        _decode_numbers(discards),
        _decode_offer(offer),
        _decode_numbers(placed),
        _decode_numbers(opponent_placed),
        _decode_favour(favour),
        tuple(map(_decode_event, events)),
        _decode_drawn(drawn),
    )
    view: View = build(View, _decode_progress(progress) + cards)
    return view


@remembered
def _decode_numbers(piece: bytes) -> tuple[int, ...]:
    """Reads a length and so many packed numbers, of one byte each."""
    if piece and not (piece[0] == len(piece) - 1 and piece.isascii()):
        raise UnusualEncodingError
    return tuple(piece[1:])


def _only_event(message: schema.Observation) -> Event:
    if not (history := _history_of(message)):
        raise UnusualEncodingError
    return history[0]


_decode_progress = piece_decoder(schema.Observation, _progress_of, _encode_progress)
_decode_secret = piece_decoder(
    schema.Observation, _secret_of, lambda secret: _encode_field("secret", secret), _SECRET
)
_decode_offer = piece_decoder(schema.Observation, _offer_of, _encode_offer, _OFFER)
_decode_favour = piece_decoder(schema.Observation, _favour_of, _encode_geishas, _FAVOUR)
_decode_drawn = piece_decoder(
    schema.Observation,
    lambda message: tuple(message.drawn),
    lambda drawn: _encode_field("drawn", drawn),
    _DRAWN,
)
_decode_event = piece_decoder(schema.Observation, _only_event, _encode_event, _HISTORY)
