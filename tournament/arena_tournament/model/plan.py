"""The plan of a results folder: what its latest run set out to play."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.ladder import Entrance, LadderPlan, LadderState
from arena_tournament.model.league import About, Sandbox
from arena_tournament.model.stage import Seed, Stage, deals_in_round
from arena_tournament.model.table import Round
from arena_tournament.model.version import BotVersion

#: For each thing that a bot is given, a digest under the results folder's secret key.
GivenState = dict[str, str]
#: For each version of a bot that is given anything, the states that it has been in, oldest first.
GivenStates = dict[str, list[GivenState]]


class PlanKind(StrEnum):
    """The command whose results a folder holds."""

    LEAGUE = "league"
    COMPARISON = "comparison"
    LADDER = "ladder"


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
    #: Entrants whose latest build failed, so that an earlier one plays.
    failed_builds: tuple[str, ...] = ()
    #: Bots that have not finished their trial. One that is an entrant too has changed since.
    untried: tuple[str, ...] = ()
    #: By name, for the bots that tell anything.
    about: dict[str, About] = field(default_factory=dict)
    #: Whether it is cut down to one bot's tables, so that it says nothing of who won.
    partial: bool = False
    #: A ladder plans no tables ahead, and the matches of its earlier versions count too.
    ladder: LadderPlan | None = None
    #: Empty unless the run played them.
    stages: tuple[Stage, ...] = ()
    #: Of the first stage, best first. It outlasts a run that plays no stages.
    seeding: tuple[Seed, ...] = ()
    #: With stages: the matches of the planned tables, and of the rounds that are not yet paired.
    stage_matches: int = 0

    @property
    def name(self) -> str:
        return self.conditions.board

    @property
    def planned_matches(self) -> int:
        if self.stages:
            return self.stage_matches
        return self.tables * self.deals * self.conditions.players

    def wanted(self, round: Round) -> int:
        """Gives the number of matches of each table in a round."""
        return (deals_in_round(self.stages, round) or self.deals) * self.conditions.players

    @property
    def why_unplayed(self) -> str | None:
        """Says why the board is over without a match, if it is."""
        if self.tables or self.untried or self.partial or self.ladder:
            return None
        if self.stages and len(self.entrants) >= self.conditions.players:
            return None
        if self.gauntlet and not any(bot.name in self.gauntlet for bot in self.entrants):
            return "every bot of its gauntlet is withdrawn"
        return f"too few bots are left to fill a table of {self.conditions.players}"

    @property
    def walkover(self) -> str | None:
        """Names the bot that won without a match, because all the others are withdrawn."""
        alone = self.why_unplayed and self.withdrawn and len(self.entrants) == 1
        return self.entrants[0].name if alone else None

    @property
    def ending(self) -> str | None:
        """Tells in a sentence how a board that is over without a match has ended."""
        winner = f" {self.walkover} wins by walkover." if self.walkover else ""
        return self.why_unplayed and f"{self.name} is over: {self.why_unplayed}.{winner}"

    def is_complete(self, played: int) -> bool:
        """Says whether nothing is left to play, once so many matches count."""
        if self.ladder:
            return self.ladder.state is LadderState.CLOSED
        return not self.untried and played == self.planned_matches


@dataclass(frozen=True)
class Launching:
    """How a run launched its bots. It names the organiser's paths, so no page or export has it."""

    sandbox: Sandbox
    #: The folders that no sandboxed bot may see.
    hidden: tuple[str, ...]
    #: By board and by name. They are kept without their variables' values.
    specs: dict[str, dict[str, LaunchSpec]]
    #: The paths that are no part of any mount.
    private: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        specs = {
            board: {name: replace(spec, environment=()) for name, spec in by_name.items()}
            for board, by_name in self.specs.items()
        }
        object.__setattr__(self, "specs", specs)


@dataclass(frozen=True)
class Plan:
    """The league as the latest run set it up. It has no boards until the first trials end."""

    name: str
    boards: tuple[BoardPlan, ...] = ()
    kind: PlanKind = PlanKind.LEAGUE
    #: None in format 1, in a comparison and in one bot's export.
    launching: Launching | None = None
    #: Versions are numbered by it, so each plan of a folder must take it over from the one before.
    given: GivenStates = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Plan:
        plan = json.loads(text)
        launching = plan.get("launching")
        return cls(
            plan["name"],
            tuple(map(_board_plan, plan["boards"])),
            PlanKind(plan["kind"]),
            launching and _launching(launching),
            plan.get("given", {}),
        )


def _board_plan(board: dict[str, Any]) -> BoardPlan:
    return BoardPlan(
        Conditions(**board["conditions"]),
        tuple(BotVersion(**version) for version in board["entrants"]),
        board["deals"],
        board["tables"],
        tuple(Withdrawal(**withdrawal) for withdrawal in board["withdrawn"]),
        board["anchor"] and tuple(board["anchor"]),
        board["tables_asked"],
        tuple(board["gauntlet"]),
        tuple(board.get("failed_builds", ())),
        tuple(board.get("untried", ())),
        {
            name: About(tuple(about["authors"]), about["description"], about["url"])
            for name, about in board.get("about", {}).items()
        },
        board.get("partial", False),
        ladder=_ladder_plan(**board["ladder"]) if board.get("ladder") else None,
        stages=tuple(map(Stage.from_fields, board.get("stages", ()))),
        seeding=tuple(map(Seed.from_fields, board.get("seeding", ()))),
        stage_matches=board.get("stage_matches", 0),
    )


def _ladder_plan(state: str, entrances: list[Any]) -> LadderPlan:
    return LadderPlan(LadderState(state), tuple(Entrance(*entrance) for entrance in entrances))


def _launching(launching: dict[str, Any]) -> Launching:
    specs = {
        board: {name: LaunchSpec.from_fields(spec) for name, spec in by_name.items()}
        for board, by_name in launching["specs"].items()
    }
    hidden, private = tuple(launching["hidden"]), tuple(launching.get("private", ()))
    return Launching(launching["sandbox"], hidden, specs, private)
