"""Some of a large field's tables: every bot sits equally often, and pairs meet about equally."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_Seated = frozenset[int]

# What counts against a bot for the next seat, where an earlier meeting with a seated bot counts 1.
_COST_OF_AN_APPEARANCE = 0.5
_COST_OF_A_SHARED_POOL = 0.9
_COST_OF_CHANCE = 0.1
_OUTWEIGHS_THE_REST = 1e6


class Group(NamedTuple):
    """Bots that share some of the seats of every table."""

    bots: Sequence[str]
    seats: int


def choose_balanced(
    groups: Sequence[Group], wanted: int, kept: Sequence[tuple[str, ...]]
) -> list[tuple[str, ...]]:
    """The kept tables, and more until there are enough and each group is level."""
    names = [name for group in groups for name in group.bots]
    number_of = {name: number for number, name in enumerate(names)}
    field = _Field(groups)
    for table in sorted(set(kept)):
        field.add(frozenset(number_of[name] for name in table), changeable=False)
    field.fill(wanted)
    return [tuple(sorted(names[bot] for bot in table)) for table in field.tables]


class _Field:
    def __init__(self, groups: Sequence[Group]) -> None:
        ends = np.cumsum([len(group.bots) for group in groups]).tolist()
        self._groups = [
            (np.arange(end - len(group.bots), end), group.seats)
            for group, end in zip(groups, ends, strict=True)
        ]
        #: In the order chosen, and whether each may still be changed.
        self.tables: dict[_Seated, bool] = {}
        self._meetings = np.zeros((ends[-1], ends[-1]))
        self._appearances = self._meetings.diagonal()
        #: Equal for bots that a chain of tables links, and whose ratings can thus be compared.
        self._pool = np.arange(ends[-1])
        # Unlike numpy's newer generators, this one promises the same numbers in every version.
        self._rng = np.random.RandomState(0)

    def fill(self, wanted: int) -> None:
        newcomers = self._appearances == 0
        while len(self.tables) < wanted:
            self.add(self._next_table(newcomers, _COST_OF_AN_APPEARANCE))
        while any(np.ptp(self._appearances[bots]) > 1 for bots, _ in self._groups):
            catching_up = any(self._lagging(bots, newcomers) for bots, _ in self._groups)
            if catching_up or not self._move_a_seat():
                self.add(self._next_table(newcomers, _OUTWEIGHS_THE_REST))

    def _lagging(self, bots: NDArray[np.intp], newcomers: NDArray[np.bool_]) -> bool:
        new, old = (
            self._appearances[bots[newcomers[bots]]],
            self._appearances[bots[~newcomers[bots]]],
        )
        return bool(len(new) and len(old) and new.min() < old.min())

    def _next_table(self, newcomers: NDArray[np.bool_], cost_of_an_appearance: float) -> _Seated:
        cost = cost_of_an_appearance * self._appearances
        cost += _COST_OF_CHANCE * self._rng.random_sample(len(cost))
        seated: list[int] = []
        for bots, seats in self._groups:
            for candidates in self._candidates(bots, seats, newcomers):
                bot = int(candidates[cost[candidates].argmin()])
                seated.append(bot)
                cost += self._meetings[bot]
                cost += _COST_OF_A_SHARED_POOL * (self._pool == self._pool[bot])
                cost[bot] = math.inf
        if frozenset(seated) not in self.tables:
            return frozenset(seated)
        cost = self._appearances + self._rng.random_sample(len(cost))
        return next(table for table in self._by_cost(cost) if table not in self.tables)

    def _candidates(
        self, bots: NDArray[np.intp], seats: int, newcomers: NDArray[np.bool_]
    ) -> list[NDArray[np.intp]]:
        """For each of a group's seats, the bots that may take it."""
        if not self._lagging(bots, newcomers):
            return [bots] * seats
        new, old = bots[newcomers[bots]], bots[~newcomers[bots]]
        # Left to catch up as fast as they could, newcomers would meet only each other. The root of
        # their share of the field is enough of the seats to gain on the rest.
        share = seats * math.sqrt(len(new) / len(bots))
        taken = min(len(new), max(1, seats - len(old), int(share + self._rng.random_sample())))
        return [new] * taken + [old] * (seats - taken)

    def _by_cost(self, cost: NDArray[np.float64], group: int = 0) -> Iterator[_Seated]:
        """Every table, starting with those of the cheapest bots."""
        if group == len(self._groups):
            yield frozenset()
            return
        bots, seats = self._groups[group]
        for some in combinations(bots[cost[bots].argsort()].tolist(), seats):
            yield from (rest.union(some) for rest in self._by_cost(cost, group + 1))

    def _move_a_seat(self) -> bool:
        """Gives a seat of a busiest bot to an idlest one, where that levels a group."""
        for bots, _ in self._groups:
            appearances = self._appearances[bots]
            busy, idle = int(bots[appearances.argmax()]), int(bots[appearances.argmin()])
            if np.ptp(appearances) < 2:
                continue
            # One of the busier bot's tables always lacks its twin with the idler one in it, so a
            # choice without kept tables ends level.
            options = [
                table
                for table, changeable in self.tables.items()
                if changeable and busy in table and idle not in table
                if table ^ {busy, idle} not in self.tables
            ]
            if options:
                change = self._meetings[idle] - self._meetings[busy]
                table = min(reversed(options), key=lambda t: change[list(t - {busy})].sum())
                del self.tables[table]
                self._meetings[np.ix_(list(table), list(table))] -= 1
                self.add(table ^ {busy, idle})
                return True
        return False

    def add(self, table: _Seated, changeable: bool = True) -> None:
        bots = list(table)
        self.tables[table] = changeable
        self._meetings[np.ix_(bots, bots)] += 1
        if self._pool.any():
            self._pool[np.isin(self._pool, self._pool[bots])] = self._pool[bots].min()
