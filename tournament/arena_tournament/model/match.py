"""A finished match, as a host hands it over and as the store gives it back."""

from typing import NamedTuple

from arena_games.record import Record
from arena_tournament.model.bot import BotVersion
from arena_tournament.model.conditions import Conditions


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


class StoredMatch(NamedTuple):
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
