"""Scores a tie from the results, and settles what a withdrawal does to it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, pairwise

from arena_tournament.model.cup import Decider, Ranks, StageResults, Tie, TieTable
from arena_tournament.model.stage import Seed, Stage, StageRound
from arena_tournament.model.table import Table, TableInRound

#: A final heat plays on until so many places are clear.
_MEDALS = 3


def ranks_at(results: StageResults, key: TableInRound, wanted: int) -> list[Ranks]:
    """Lists the ranks of a table's matches that count, in the order of their numbers."""
    blocks = sorted(results.get(key, {}).items())
    return [ranks for first, block in blocks for ranks in block.ranks[: max(0, wanted - first)]]


def points_between(ours: float, theirs: float) -> float:
    """Gives a bot's points against another in one match, from their ranks."""
    return (ours < theirs) + (ours == theirs) / 2


class Field:
    """A board's bots and results, and the bots that are out, as the stages are gone through."""

    def __init__(self, players: int, seeding: Sequence[Seed], results: StageResults) -> None:
        self.players, self.results = players, results
        self.withdrawn = {seed.name for seed in seeding if seed.withdrawn}
        #: The withdrawn bots whose ties no longer stand.
        self.out = {seed.name for seed in seeding if seed.version is None}
        self.lowest_first = [seed.name for seed in reversed(seeding) if seed.version]


class Ties:
    """The ties of one stage. `bots` are in the order of its seeding."""

    def __init__(
        self, field: Field, stage: Stage, number: int, bots: Sequence[str], is_last: bool
    ) -> None:
        self.field, self.stage, self.number, self.bots = field, stage, number, bots
        self._is_last = is_last
        self.seed_of = {bot: seed for seed, bot in enumerate(bots, 1)}

    def begin_last_round(self) -> None:
        """Puts out the withdrawn bots if this is the last stage, so that none becomes champion."""
        if self._is_last:
            self.field.out |= self.field.withdrawn

    def tie(
        self, round: int, bots: Sequence[str], advancing: int = 0, is_final: bool = False
    ) -> Tie:
        """Scores a tie. A withdrawn bot that has not played all of it is out from here on."""
        tie = self._tie(round, tuple(bots), advancing, is_final)
        if not tie.over and (leaving := self.field.withdrawn.intersection(bots) - self.field.out):
            self.field.out |= leaving
            tie = self._tie(round, tuple(bots), advancing, is_final)
        return tie

    def _tie(self, round: int, bots: tuple[str, ...], advancing: int, is_final: bool) -> Tie:
        field = self.field
        absent = tuple(bot for bot in bots if bot in field.out)
        present = sorted(set(bots) - set(absent), key=self.seed_of.__getitem__)
        tie = Tie(bots, ((0.0,) * len(bots),) * len(bots), absent=absent, advancing=advancing)
        if len(present) <= max(1, advancing):
            return _decided(tie, present, Decider.WALKOVER if absent else Decider.BYE)
        cuts = range(1, _MEDALS + 1) if is_final else [advancing] if advancing else []
        for stand_ins in self._stand_ins(present):
            played = self._played(replace(tie, stand_ins=stand_ins), round, present, cuts)
            if played.over or field.withdrawn.isdisjoint(stand_ins):
                return played
        # Too few bots are left to fill a table, so it is never over.
        return tie

    def _stand_ins(self, present: Sequence[str]) -> Iterator[tuple[str, ...]]:
        """Yields the lowest seeds, and then the lowest that can still play."""
        seats = self.field.players - len(present)
        for barred in ((), self.field.withdrawn):
            free = (b for b in self.field.lowest_first if b not in present and b not in barred)
            if len(found := tuple(islice(free, seats))) == seats:
                yield found

    def _played(self, tie: Tie, round: int, present: Sequence[str], cuts: Sequence[int]) -> Tie:
        """Adds up its deals, and extends it while the bots on both sides of a cut are level."""
        table = tuple(sorted((*present, *tie.stand_ins)))
        for extension in count():
            key = TableInRound(table, StageRound(self.number, round, extension).round)
            wanted = self.stage.deals_of(extension) * self.field.players
            ranks = ranks_at(self.field.results, key, wanted)
            tables = (*tie.tables, TieTable(key, wanted, len(ranks)))
            tie = replace(tie, against=_with_points(tie, table, ranks), tables=tables)
            if len(ranks) < wanted:
                return tie
            points = dict(zip(tie.bots, tie.points, strict=True))
            order = sorted(present, key=points.__getitem__, reverse=True)
            pairs = enumerate(pairwise(order), 1)
            level = [cut for cut, (a, b) in pairs if cut in cuts and points[a] == points[b]]
            if not level or not self.stage.deals_of(extension + 1):
                break
        if tie.advancing in level:
            return _decided(tie, order, Decider.SEED)
        return _decided(tie, order, Decider.EXTRA_DEALS if extension else Decider.POINTS)


def _decided(tie: Tie, order: Sequence[str], decider: Decider) -> Tie:
    advanced = tuple(order[: tie.advancing])
    return replace(tie, decided_by=decider, order=(*order, *tie.absent), advanced=advanced)


def _with_points(tie: Tie, table: Table, ranks: Sequence[Ranks]) -> tuple[tuple[float, ...], ...]:
    against = [list(row) for row in tie.against]
    seated = [(row, table.index(bot)) for row, bot in enumerate(tie.bots) if bot not in tie.absent]
    for one, times in Counter(ranks).items():
        for row, ours in seated:
            for column, theirs in seated:
                if row != column:
                    against[row][column] += times * points_between(one[ours], one[theirs])
    return tuple(map(tuple, against))
