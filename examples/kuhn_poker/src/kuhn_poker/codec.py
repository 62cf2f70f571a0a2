"""Converts between the game's values and its schema."""

from arena_games.codec import Codec
from kuhn_poker.model import Card, Play, View
from kuhn_poker.v1 import kuhn_poker_pb2 as schema

_MESSAGES = {play: schema.Action(play=schema.Play.Value(f"PLAY_{play.name}")) for play in Play}
_PLAYS = {message.play: play for play, message in _MESSAGES.items()}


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
        return View(
            seat=message.seat,
            card=Card(message.card) if message.card else None,
            history=tuple(_PLAYS[action.play] for action in message.history),
            shown=Card(message.shown) if message.shown else None,
        )

    def encode_action(self, action: Play) -> bytes:
        return _MESSAGES[action].SerializeToString()

    def decode_action(self, data: bytes) -> Play:
        return _PLAYS[schema.Action.FromString(data).play]
