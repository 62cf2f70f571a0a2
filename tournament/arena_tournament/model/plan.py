"""The plan of a results folder: what its latest run set out to play."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass

from arena_tournament.model.bot import BotVersion
from arena_tournament.model.conditions import Conditions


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
    entrants: tuple[BotVersion, ...]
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
                tuple(BotVersion(**entrant) for entrant in board["entrants"]),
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
