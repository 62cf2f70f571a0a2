"""What the store holds, apart from the matches' columns."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from arena_games.game import AnyGame
from arena_games.record import Record
from arena_games.registry import game_class
from arena_tournament.errors import ArenaError


@dataclass(frozen=True)
class Conditions:
    """All that makes results comparable, apart from the bots. Other conditions are never mixed."""

    board: str
    game: str
    rules_version: int
    players: int
    options: dict[str, Any]
    move_time: float
    time_bank: float
    memory: int
    paired: bool
    sandbox_required: bool
    #: Tells one source of deals from another, and nothing about the key.
    key_id: str

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    def rules(self) -> AnyGame:
        """The game that can replay these matches."""
        rules = game_class(self.game)
        if rules.rules_version != self.rules_version:
            raise ArenaError(
                f"these matches of {self.game} were played under rules version "
                f"{self.rules_version}, but version {rules.rules_version} is installed"
            )
        return rules(self.players, self.options)


@dataclass(frozen=True)
class Entrant:
    """One version of a bot, with what the league granted it."""

    name: str
    version: str
    #: Only the grants that were given.
    grants: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Withdrawal:
    bot: str
    reason: str
    log: str = ""


@dataclass(frozen=True)
class BoardPlan:
    """A board as the latest run set it up."""

    conditions: Conditions
    #: The bots that play, by name.
    entrants: tuple[Entrant, ...]
    deals: int
    tables: int
    withdrawn: tuple[Withdrawal, ...] = ()
    anchor: tuple[str, float] | None = None
    #: The league file's `tables` and `gauntlet`.
    tables_asked: int | None = None
    gauntlet: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.conditions.board

    @property
    def planned_matches(self) -> int:
        return self.tables * self.deals * self.conditions.players


@dataclass(frozen=True)
class Plan:
    """The league as the latest run set it up. It has no boards until the first trials end."""

    name: str
    boards: tuple[BoardPlan, ...] = ()

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Plan:
        plan = json.loads(text)
        boards = (
            BoardPlan(
                Conditions(**board["conditions"]),
                tuple(Entrant(**entrant) for entrant in board["entrants"]),
                board["deals"],
                board["tables"],
                tuple(Withdrawal(**withdrawal) for withdrawal in board["withdrawn"]),
                board["anchor"] and tuple(board["anchor"]),
                board["tables_asked"],
                tuple(board["gauntlet"]),
            )
            for board in plan["boards"]
        )
        return cls(plan["name"], tuple(boards))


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
    bots: tuple[Entrant, ...]
    seats: tuple[PlayedSeat, ...]
    record: Record
    sandboxed: bool
    #: Whether it counts for the leaderboard: its bots and conditions are the latest run's.
    current: bool
