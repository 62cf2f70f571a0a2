"""A match with its players, their clocks and the messages that they are sent."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from arena_games.game import AnyGame
from arena_games.kernel.matches import Finished, KernelMatches
from arena_games.match import Match
from arena_games.messages import match_end
from arena_games.record import Fault, Record
from arena_games.wire import nested
from arena_proto.v1 import arena_pb2
from arena_server.causes import Diagnosis
from arena_server.clock import Clocks
from arena_server.connection import Connection
from arena_server.notes import Notes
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
    """A match and its seats. `players` and `seeds` are by seat, and no player has two seats.

    The timed loop may play it in its game's kernel. Asking for `match` or `seats` then takes it
    out, to go on in Python from the same position: that is how a fault is dealt with.
    """

    #: Its number in the kernel, or -1 if it is not in one.
    number = -1
    #: Set if it ended in the kernel.
    finished: Finished | None = None
    #: Its place among the matches that its table has started.
    order = 0
    _kernel: KernelMatches
    _notes: Notes | None = None
    _counts: tuple[Sequence[int], Sequence[float]] | None = None

    def __init__(
        self,
        match_id: str,
        game: AnyGame,
        deal_key: bytes,
        players: Sequence[Player],
        seeds: Sequence[int],
    ) -> None:
        self.id, self.game, self.players = match_id, game, tuple(players)
        self._deal_key, self._seeds = deal_key, tuple(seeds)

    @cached_property
    def match(self) -> Match:
        if self.number >= 0:
            match, decisions, seconds = self._kernel.withdraw(self.number)
            self.number, self._counts = -1, (decisions, seconds)
            return match
        match = Match(self.game, self._deal_key)
        for seat, text in self.record.moves if self.finished else ():
            if seat is not None:
                match.play_text(seat, text)
        return match

    @cached_property
    def seats(self) -> list[Seat]:
        game = self.game if self.finished else self.match.game
        named = nested(arena_pb2.Turn.MATCH_ID_FIELD_NUMBER, self.id.encode())
        kind = game.name, game.codec.decision_type_url
        seats = [
            Seat(player, self._seeds[place], named + _seat_fields(*kind, place, player.clocks))
            for place, player in enumerate(self.players)
        ]
        counts = (self.finished.decisions, self.finished.seconds) if self.finished else self._counts
        for seat, decisions, seconds in zip(seats, *counts, strict=True) if counts else ():
            seat.decisions, seat.seconds = decisions, seconds
        return seats

    @cached_property
    def record(self) -> Record:
        """The record of the match, once it has ended."""
        if self.finished is None:
            raise AttributeError(f"match {self.id} has not ended")
        return self.finished.record()

    @property
    def notes(self) -> dict[int, str]:
        """What the bots said of their moves, by place in the record, once the match has ended."""
        return self._notes.by_move(self.record.moves) if self._notes else {}

    def keep_note(self, player: Player, text: str) -> None:
        """Keeps a note on the move that the player has just made."""
        seat = self.players.index(player)
        if self.number >= 0:
            decisions = self._kernel.decisions(self.number, seat)
        else:
            decisions = self.seats[seat].decisions
        self._notes = self._notes or Notes()
        self._notes.add(seat, decisions - 1, text)

    @property
    def untouched(self) -> bool:
        """Whether it has neither begun nor been looked at."""
        return self.number < 0 and not self.finished and "match" not in self.__dict__

    @property
    def faults(self) -> Sequence[Fault]:
        return self.match.faults if "match" in self.__dict__ else ()

    @property
    def mover(self) -> Seat:
        return self.seats[self.match.seat]

    def time_bank_of(self, player: Player) -> float:
        """Returns what is left in the bank of the player that is to move."""
        # To draw on the bank takes a match out of the kernel, so there it is still whole.
        return player.clocks.time_bank if self.number >= 0 else self.mover.time_bank

    def start_in(self, kernel: KernelMatches) -> int:
        """Returns the first seat to move, or `OVER`."""
        clocks = [_clock_fields(player.clocks) for player in self.players]
        self._kernel = kernel
        self.number, seat = kernel.start(self.id, self._deal_key, self._seeds, clocks)
        return seat

    def finish(self) -> None:
        """Tells the players how it ended."""
        if self.number >= 0:
            self.finished, self.number = self._kernel.finish(self.number), -1
            for player, end in zip(self.players, self.finished.ends, strict=True):
                if (connection := player.connection) is None:
                    continue
                if type(connection).tell is Connection.tell:
                    connection.tell_encoded(end)
                else:
                    connection.tell(arena_pb2.PlayResponse.FromString(end).ended[0])
            return
        self.record = self.match.record()
        for place, player in enumerate(self.players):
            if player.connection:
                player.connection.tell(match_end(self.match, self.record, self.id, place))


@lru_cache(1024)
def _seat_fields(game: str, type_url: str, place: int, clocks: Clocks) -> bytes:
    turn = arena_pb2.Turn(game=game, seat=place)
    turn.decision.type_url = type_url
    turn.move_time_ms, turn.time_bank_ms = _clock_fields(clocks)
    return turn.SerializeToString()


@lru_cache(1024)
def _clock_fields(clocks: Clocks) -> tuple[int, int]:
    if clocks.move_time is None:
        return 0, 0
    return max(1, _milliseconds(clocks.move_time)), _milliseconds(clocks.time_bank)


def _milliseconds(seconds: float) -> int:
    return min(round(seconds * 1000), _MOST_MILLISECONDS)
