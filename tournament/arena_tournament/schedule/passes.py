"""Cuts what is missing into blocks, in passes over all tables.

Each pass brings every table of a board to the same number of deals, so the leaderboard is balanced
whenever the league stops. Blocks are sized by measured time.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, starmap
from math import ceil
from statistics import fmean

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.table import Table
from arena_tournament.schedule.scheduler import NoBlock, Scheduler

#: Long enough to fill batches and hide the cost of dispatch; short enough to lose without regret.
BLOCK_SECONDS = 4.0
_SHORTEST_SPLIT_SECONDS = 0.25
_MOST_DEALS_A_BLOCK = 4000
#: Tables are taken so that the processes they need stay within so many, and so stay warm.
_WARM_PROCESSES = 256
_UNKNOWN_SECONDS, _LEAST_SECONDS = 0.05, 1e-6


def missing_ranges(played: Iterable[range], wanted: int) -> list[range]:
    """What the sorted ranges leave out of the numbers below `wanted`."""
    gaps, start = [], 0
    for numbers in (*played, range(wanted, wanted)):
        if gap := range(start, min(numbers.start, wanted)):
            gaps.append(gap)
        start = max(start, numbers.stop)
    return gaps


class Backlog:
    """One board's missing matches. `thinking` is a first guess of each bot's seconds a match."""

    def __init__(
        self,
        players: int,
        deals: int,
        missing: Mapping[Table, Sequence[range]],
        thinking: Mapping[str, float],
    ) -> None:
        self._players, self._deals = players, deals
        names = sorted({name for table in missing for name in table})
        self._seconds = {name: thinking.get(name, _UNKNOWN_SECONDS) for name in names}
        order = _playing_order(names, players)
        self._missing = {table: missing[table] for table in sorted(missing, key=order)}
        self._level = min(
            (ranges[0].start // players for ranges in missing.values()), default=deals
        )
        self._deals_left = sum(len(r) for ranges in missing.values() for r in ranges) // players

    @property
    def share_done(self) -> float:
        return self._level / self._deals

    def observe(
        self, table: Table, matches: int, seconds: float, thinking: Sequence[float]
    ) -> None:
        # The referee's own work is never much more than the exchanges. Anything beyond went into
        # starting processes, which a smaller block would not save.
        overhead = min(max(0.0, seconds - sum(thinking)), 2 * sum(thinking)) / len(table)
        for name, own in zip(table, thinking, strict=True):
            # A geometric mean, since the first guess may be wrong by a factor of a hundred.
            measured = max((own + overhead) / matches, _LEAST_SECONDS)
            self._seconds[name] = max(self._seconds[name], _LEAST_SECONDS) ** 0.2 * measured**0.8

    def next_pass(self, workers: Callable[[], int]) -> Iterator[tuple[Table, range]]:
        players, floor = self._players, self._level
        step = _deals_in(BLOCK_SECONDS, fmean(self._seconds.values()) * players * players)
        # A sliver left for a last pass would cost as much to dispatch as a whole block.
        self._level = self._deals if self._deals - floor <= step * 1.5 else floor + step
        for table, ranges in self._missing.items():
            for numbers in ranges:
                start = max(numbers.start // players, floor)
                stop = min(numbers.stop // players, self._level)
                while start < stop:
                    size = self._block_size(table, stop - start, workers())
                    self._deals_left -= size
                    yield table, range(start * players, (start + size) * players)
                    start += size

    def _block_size(self, table: Table, deals: int, workers: int) -> int:
        seconds_a_deal = sum(map(self._seconds.__getitem__, table)) * self._players
        # Near the end, blocks shrink so that every worker has a share.
        share = max(
            ceil(self._deals_left / workers), _deals_in(_SHORTEST_SPLIT_SECONDS, seconds_a_deal)
        )
        most = min(_deals_in(2 * BLOCK_SECONDS, seconds_a_deal), share)
        return ceil(deals / ceil(deals / most))


def in_passes(
    backlogs: Mapping[str, Backlog], workers: Callable[[], int]
) -> Iterator[tuple[str, Table, range]]:
    """Yields a board's name, a table and the numbers of its matches, board by board in turn."""
    while unfinished := [name for name, backlog in backlogs.items() if backlog.share_done < 1]:
        board = min(unfinished, key=lambda name: backlogs[name].share_done)
        for table, numbers in backlogs[board].next_pass(workers):
            yield board, table, numbers


class Passes(Scheduler):
    """Schedules the boards' backlogs. `make_block` takes what `in_passes` yields."""

    def __init__(
        self, backlogs: Mapping[str, Backlog], make_block: Callable[[str, Table, range], Block]
    ) -> None:
        self._backlogs, self._workers = backlogs, 1
        self._blocks = starmap(make_block, in_passes(backlogs, lambda: self._workers))

    def next_block(self, workers: int) -> Block | NoBlock:
        self._workers = workers
        return next(self._blocks, NoBlock.FINISHED)

    def take_result(self, block: Block, result: BlockResult) -> None:
        backlog = self._backlogs[block.conditions.board]
        backlog.observe(block.table, len(block.numbers), result.seconds, result.thinking)


def _deals_in(seconds: float, seconds_a_deal: float) -> int:
    return max(1, min(_MOST_DEALS_A_BLOCK, int(seconds / max(seconds_a_deal, 1e-9))))


def _playing_order(names: Sequence[str], players: int) -> Callable[[Table], tuple[int, ...]]:
    """Returns the key that sorts tables into their order of play.

    Groups of bots that can all stay warm come together. Within them, tables of the same spacing
    come together, which takes the bots in turn and keeps even part of a pass balanced.
    """
    place_of = {name: place for place, name in enumerate(names)}
    group_size = max(1, _WARM_PROCESSES // players**2)

    def order(table: Table) -> tuple[int, ...]:
        places = [place_of[name] for name in table]
        gaps = sorted(b - a for a, b in pairwise([*places, places[0] + len(names)]))
        return (*(place // group_size for place in places), *gaps, *places)

    return order
