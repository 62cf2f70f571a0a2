"""Converts between the game's values and its schema."""

from arena_games.codec import Codec
from kuhn_poker.model import Card, Play, View
from kuhn_poker.v1 import kuhn_poker_pb2 as schema

_MESSAGES = {play: schema.Action(play=schema.Play.Value(f"PLAY_{play.name}")) for play in Play}
_PLAYS = {message.play: play for play, message in _MESSAGES.items()}
_CARDS = {card.value: card for card in Card}


class KuhnCodec(Codec[View, Play]):
    def __init__(self) -> None:
        super().__init__(schema)

    def encode_observation(self, view: View) -> bytes:
        return schema.Observation(
            seat=view.seat,
            card=schema.Card.ValueType(view.card or 0),
            history=[_MESSAGES[play] for play in view.history],
            shown=schema.Card.ValueType(view.shown or 0),
        ).SerializeToString()

    def decode_observation(self, data: bytes) -> View:
        message = schema.Observation.FromString(data)
        # A later schema may add values to an enum, and protobuf passes them on.
        return View(
            seat=message.seat,
            card=_CARDS.get(message.card),
            history=tuple(_PLAYS[a.play] for a in message.history if a.play in _PLAYS),
            shown=_CARDS.get(message.shown),
        )

    def encode_action(self, action: Play) -> bytes:
        return _MESSAGES[action].SerializeToString()

    def decode_action(self, data: bytes) -> Play:
        play = schema.Action.FromString(data).play
        if play not in _PLAYS:
            raise ValueError(f"this package does not know the play {play}")
        return _PLAYS[play]
