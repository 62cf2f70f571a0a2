"""A match with its players, their clocks and the messages that they are sent."""

from collections.abc import Sequence
from functools import lru_cache

from arena_games.game import AnyGame
from arena_games.match import Match
from arena_games.messages import match_end
from arena_games.record import Record
from arena_games.wire import nested
from arena_proto.v1 import arena_pb2
from arena_server.causes import Diagnosis
from arena_server.clock import Clocks
from arena_server.player import Player

_MOST_MILLISECONDS = 2**32 - 1


class Seat:
    __slots__ = ("decisions", "diagnosis", "player", "seconds", "seed", "time_bank", "turn_fields")

    def __init__(self, player: Player, seed: int, turn_fields: bytes) -> None:
        self.player = player
        self.seed = seed
        self.decisions = 0
        self.seconds = 0.0
        self.time_bank = player.clocks.time_bank
        #: Set when the seat is charged with a fault.
        self.diagnosis: Diagnosis | None = None
        #: The encoded fields that every turn of this seat shares.
        self.turn_fields = turn_fields

    def draw_on_bank(self, seconds: float) -> None:
        self.time_bank = max(0.0, self.time_bank - seconds)
        turn = arena_pb2.Turn.FromString(self.turn_fields)
        turn.time_bank_ms = _milliseconds(self.time_bank)
        self.turn_fields = turn.SerializeToString()


class SeatedMatch:
    """A match and its seats. `players` and `seeds` are by seat, and no player has two seats."""

    __slots__ = ("id", "match", "record", "seats")

    #: Set when the match has ended.
    record: Record

    def __init__(
        self,
        match_id: str,
        game: AnyGame,
        deal_key: bytes,
        players: Sequence[Player],
        seeds: Sequence[int],
    ) -> None:
        self.id = match_id
        self.match = Match(game, deal_key)
        named = nested(arena_pb2.Turn.MATCH_ID_FIELD_NUMBER, match_id.encode())
        kind = game.name, game.codec.decision_type_url
        self.seats = [
            Seat(player, seeds[place], named + _seat_fields(*kind, place, player.clocks))
            for place, player in enumerate(players)
        ]

    def finish(self) -> None:
        self.record = self.match.record()
        for place, seat in enumerate(self.seats):
            if connection := seat.player.connection:
                connection.tell(match_end(self.match, self.record, self.id, place))


@lru_cache(1024)
def _seat_fields(game: str, type_url: str, place: int, clocks: Clocks) -> bytes:
    turn = arena_pb2.Turn(game=game, seat=place)
    turn.decision.type_url = type_url
    if clocks.move_time is not None:
        turn.move_time_ms = max(1, _milliseconds(clocks.move_time))
        turn.time_bank_ms = _milliseconds(clocks.time_bank)
    return turn.SerializeToString()


def _milliseconds(seconds: float) -> int:
    return min(round(seconds * 1000), _MOST_MILLISECONDS)
