"""How a board's stages stand: their ties, their standings and the champion."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from arena_tournament.model.stage import Seed, Stage
from arena_tournament.model.table import TableInRound

#: The ranks of one match, in the order of its table's names.
Ranks = tuple[int, ...]


class RankedBlock(NamedTuple):
    ranks: list[Ranks]
    #: As a `PackedBlock` has them.
    ids: bytes


#: For each table of a stage, its blocks by the number of their first match.
StageResults = dict[TableInRound, dict[int, RankedBlock]]


class Decider(StrEnum):
    """What settled a tie, or the order of two bots with equal points."""

    POINTS = "points"
    EXTRA_DEALS = "extra_deals"
    BYE = "bye"
    WALKOVER = "walkover"
    HEAD_TO_HEAD = "head_to_head"
    TIES_WON = "ties_won"
    OPPONENTS = "opponents"
    SHARE = "share"
    SEED = "seed"


class TieTable(NamedTuple):
    """A table of a tie, for its own deals or for one extension."""

    key: TableInRound
    wanted: int
    played: int


@dataclass(frozen=True)
class Tie:
    """Bots that meet over some deals. It has none while a knockout has not yet reached it."""

    bots: tuple[str, ...] = ()
    #: By bot and by opponent, how often it finished ahead, a shared rank counting half.
    against: tuple[tuple[float, ...], ...] = ()
    #: None until it is over.
    decided_by: Decider | None = None
    #: Once it is over, the bots from best to worst.
    order: tuple[str, ...] = ()
    #: Only in a knockout.
    advanced: tuple[str, ...] = ()
    tables: tuple[TieTable, ...] = ()
    #: Those of its bots that give a walkover.
    absent: tuple[str, ...] = ()
    #: Other bots, which fill its table and score nothing.
    stand_ins: tuple[str, ...] = ()
    #: From 1, where the stage has several.
    group: int | None = None
    #: Its positions in a knockout's bracket. Those that go on take the first `advancing`.
    positions: tuple[int, ...] = ()
    advancing: int = 0
    third_place: bool = False

    @property
    def over(self) -> bool:
        return self.decided_by is not None

    @property
    def points(self) -> tuple[float, ...]:
        return tuple(sum(row, 0.0) for row in self.against)

    @property
    def matches(self) -> int:
        return sum(table.played for table in self.tables)

    @property
    def extra_matches(self) -> int:
        return sum(table.played for table in self.tables[1:])

    @property
    def onward(self) -> dict[int, str]:
        """By their positions in the next round, the bots that go on. They keep their order."""
        going = (bot for bot in self.bots if bot in self.advanced)
        return dict(zip(self.positions, going, strict=False))

    def points_of(self, bot: str) -> float:
        return sum(self.against[self.bots.index(bot)], 0.0)


@dataclass(frozen=True)
class Placing:
    """A bot's row in a stage's standings."""

    bot: str
    #: From 1, within its group. Bots that a knockout cannot tell apart share one.
    place: int
    #: A round robin's are its matches', a Swiss stage's its ties', and a knockout's the rounds
    #: that the bot came through.
    points: float
    #: From 1, in this stage.
    seed: int
    group: int | None = None
    #: Its ties: finished first alone, shared first, and the others.
    record: tuple[int, int, int] = (0, 0, 0)
    #: Of the points that its matches had to give. None before the first.
    share: float | None = None
    #: In a Swiss stage, its opponents' points.
    opponents: float | None = None
    #: What puts it above the next bot, if the stage is over and their points are equal.
    tie_break: Decider | None = None
    advanced: bool = False
    withdrawn: bool = False


@dataclass(frozen=True)
class StageState:
    stage: Stage
    #: From 1.
    number: int
    #: How many bots it has, or will have.
    size: int
    #: Best first: all the groups' winners come before the first runner-up. Empty until it begins.
    standings: tuple[Placing, ...] = ()
    #: A knockout has all its rounds from the start, and a Swiss stage those that are paired.
    rounds: tuple[tuple[Tie, ...], ...] = ()
    over: bool = False

    @property
    def groups(self) -> list[list[Placing]]:
        groups: dict[int, list[Placing]] = {}
        for placing in self.standings:
            groups.setdefault(placing.group or 1, []).append(placing)
        return [groups[number] for number in sorted(groups)]


@dataclass(frozen=True)
class Cup:
    """All the stages of a board."""

    players: int
    seeding: tuple[Seed, ...]
    stages: tuple[StageState, ...]
    #: Of the rounds that are not yet paired.
    coming_matches: int
    results: StageResults = field(repr=False, compare=False)

    @property
    def over(self) -> bool:
        return self.stages[-1].over

    @cached_property
    def tables(self) -> dict[TableInRound, TieTable]:
        """The tables that count. One with a withdrawn bot does not, even if its tie stands."""
        withdrawn = {seed.name for seed in self.seeding if seed.withdrawn}
        ties = (tie for state in self.stages for ties in state.rounds for tie in ties)
        tables = (table for tie in ties for table in tie.tables)
        return {table.key: table for table in tables if withdrawn.isdisjoint(table.key.table)}

    @property
    def planned_matches(self) -> int:
        return self.coming_matches + sum(table.wanted for table in self.tables.values())

    @cached_property
    def places(self) -> dict[str, int]:
        """Each bot's final place, best first: by the last stage that it reached, and its order.

        It is empty until the last stage is over. A withdrawn bot has no place.
        """
        places: dict[str, int] = {}
        for state in reversed(self.stages) if self.over else ():
            shared: dict[tuple[int | None, int], int] = {}
            for row in state.standings:
                if not row.withdrawn and row.bot not in places:
                    places[row.bot] = shared.setdefault((row.group, row.place), len(places) + 1)
        return places

    @property
    def champion(self) -> str | None:
        first = [bot for bot, place in self.places.items() if place == 1]
        return first[0] if len(first) == 1 else None
