"""The plan of a results folder: what its latest run set out to play."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from enum import StrEnum

from arena_tournament.model.conditions import Conditions
from arena_tournament.model.version import BotVersion


class PlanKind(StrEnum):
    """The command whose results a folder holds."""

    LEAGUE = "league"
    COMPARISON = "comparison"


@dataclass(frozen=True)
class Withdrawal:
    bot: str
    reason: str
    log: str = ""


@dataclass(frozen=True)
class BoardPlan:
    """A board as the latest run set it up."""

    conditions: Conditions
    #: The versions that play, in the order of their names.
    entrants: tuple[BotVersion, ...]
    deals: int
    #: A table counts once for each of its rounds.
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
    kind: PlanKind = PlanKind.LEAGUE

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Plan:
        plan = json.loads(text)
        boards = (
            BoardPlan(
                Conditions(**board["conditions"]),
                tuple(BotVersion(**version) for version in board["entrants"]),
                board["deals"],
                board["tables"],
                tuple(Withdrawal(**withdrawal) for withdrawal in board["withdrawn"]),
                board["anchor"] and tuple(board["anchor"]),
                board["tables_asked"],
                tuple(board["gauntlet"]),
            )
            for board in plan["boards"]
        )
        return cls(plan["name"], tuple(boards), PlanKind(plan["kind"]))
