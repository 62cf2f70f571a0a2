"""A finished match, as a host hands it over and as the store gives it back."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from arena_games.record import Fault, Record
from arena_server.causes import Diagnosis
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.table import NO_ROUND, Round
from arena_tournament.model.version import BotVersion

_NONE: Mapping[Any, Any] = {}


class PlayedSeat(NamedTuple):
    #: The bot's place among its table's sorted names.
    slot: int
    decisions: int
    seconds: float
    #: With `turn_seed`, gives the seeds that the seat was sent.
    seed: int


class PlayedMatch(NamedTuple):
    """A match as a worker hands it over. Ids are 16 hexadecimal digits."""

    id: str
    deal: str
    seats: tuple[PlayedSeat, ...]
    record: Record
    #: By seat, for those that faulted.
    diagnoses: Mapping[int, Diagnosis] = _NONE
    #: By place in the record's moves, what the bot said of its move.
    notes: Mapping[int, str] = _NONE

    def fault_of(self, slot: int) -> Fault | None:
        return next((f for f in self.record.faults if self.seats[f.seat].slot == slot), None)


class PackedBlock(NamedTuple):
    """A block's matches in the form that the store keeps."""

    matches: int
    #: For each match, its id and its deal's.
    ids: bytes
    #: For each match, a fixed-size row for each seat.
    seats: bytes
    #: For each match, its moves, faults, diagnoses and notes, compressed.
    moves: bytes


class StoredMatch(NamedTuple):
    """A match as the store gives it back."""

    id: str
    deal: str
    conditions: Conditions
    #: By seat.
    bots: tuple[BotVersion, ...]
    seats: tuple[PlayedSeat, ...]
    record: Record
    sandboxed: bool
    #: Whether it counts for the leaderboard: its bots and conditions are the latest run's.
    current: bool
    round: Round = NO_ROUND
    #: When its block was stored, in ISO 8601. None if that was in format 1.
    ended: str | None = None
    #: As a played match has them. Faults that were stored in format 1 have no diagnosis.
    diagnoses: Mapping[int, Diagnosis] = _NONE
    notes: Mapping[int, str] = _NONE
