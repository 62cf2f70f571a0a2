"""Cuts what is missing into blocks, in passes over all tables.

Each pass brings every table of a board to the same number of deals, so the leaderboard is balanced
whenever the league stops. Blocks are sized by measured time. The tables of a slow bot are put off,
so that they do not set the pace of the rest.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import pairwise
from math import ceil
from statistics import fmean

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.table import Table
from arena_tournament.schedule.scheduler import NoBlock, Scheduler
from arena_tournament.schedule.slow_bots import slow_bots, stalling_bots

#: Long enough to fill batches and hide the cost of dispatch; short enough to lose without regret.
BLOCK_SECONDS = 4.0
_SHORTEST_SPLIT_SECONDS = 0.25
_MOST_DEALS_A_BLOCK = 4000
#: Tables are taken so that the processes they need stay within so many, and so stay warm.
_WARM_PROCESSES = 256
#: While a pass has work, what was put off gets a second for so many of the passes'.
_PASS_SECONDS_EACH = 9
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
        self._measured = dict.fromkeys(names, (0.0, 0))
        self._slow, self._stalling = slow_bots(self._seconds), set[str]()
        #: By table, in the order of their turns, the numbers that were left out of the passes.
        self.put_off: dict[Table, deque[range]] = {}

    @property
    def share_done(self) -> float:
        return self._level / self._deals

    def observe(
        self,
        table: Table,
        matches: int,
        seconds: float,
        thinking: Sequence[float],
        stalling: Set[str] = frozenset(),
    ) -> None:
        # The referee's own work is never much more than the exchanges. Anything beyond went into
        # starting processes, which a smaller block would not save.
        overhead = min(max(1.0, seconds / max(sum(thinking), _LEAST_SECONDS)), 3.0)
        for name, own in zip(table, thinking, strict=True):
            # A geometric mean, since the first guess may be wrong by a factor of a hundred.
            measured = max(own * overhead / matches, _LEAST_SECONDS)
            lately = max(self._seconds[name], _LEAST_SECONDS) ** 0.2 * measured**0.8
            # Most blocks of a bot that seldom hangs are quick, and only the sum shows its pace.
            total, played = self._measured[name]
            total, played = self._measured[name] = total + own, played + matches
            self._seconds[name] = max(lately, total / played)
        self._stalling = self._stalling.difference(table) | stalling
        self._slow = slow_bots(self._seconds) | self._stalling

    def seconds_for(self, table: Table, matches: int) -> float:
        return sum(map(self._seconds.__getitem__, table)) * matches

    def take_back(self, table: Table, numbers: range) -> None:
        self._deals_left += len(numbers) // self._players
        self._put_off(table, numbers)

    def next_pass(self, workers: Callable[[], int]) -> Iterator[tuple[Table, range]]:
        players, floor = self._players, self._level
        others = [seconds for name, seconds in self._seconds.items() if name not in self._slow]
        usual = fmean(others or self._seconds.values())
        step = _deals_in(BLOCK_SECONDS, usual * players * players)
        # A sliver left for a last pass would cost as much to dispatch as a whole block.
        self._level = self._deals if self._deals - floor <= step * 1.5 else floor + step
        for table, ranges in self._missing.items():
            for numbers in ranges:
                start = max(numbers.start // players, floor)
                stop = min(numbers.stop // players, self._level)
                while start < stop:
                    if not self._slow.isdisjoint(table):
                        self._put_off(table, range(start * players, stop * players))
                        break
                    size = self._block_size(table, stop - start, workers())
                    self._deals_left -= size
                    yield table, range(start * players, (start + size) * players)
                    start += size

    def next_put_off(self, workers: int) -> tuple[Table, range]:
        """Takes a block from what was put off, of each table in turn, and slow bots' last."""
        table = next(filter(self._slow.isdisjoint, self.put_off), next(iter(self.put_off)))
        ranges = self.put_off.pop(table)
        numbers = ranges.popleft()
        size = self._block_size(table, len(numbers) // self._players, workers)
        self._deals_left -= size
        if rest := numbers[size * self._players :]:
            ranges.appendleft(rest)
        if ranges:
            self.put_off[table] = ranges
        return table, numbers[: size * self._players]

    def _put_off(self, table: Table, numbers: range) -> None:
        ranges = self.put_off.setdefault(table, deque())
        if ranges and ranges[-1].stop == numbers.start:
            numbers = range(ranges.pop().start, numbers.stop)
        ranges.append(numbers)

    def _block_size(self, table: Table, deals: int, workers: int) -> int:
        seconds_a_deal = self.seconds_for(table, self._players)
        # Near the end, blocks shrink so that every worker has a share.
        share = max(
            ceil(self._deals_left / workers), _deals_in(_SHORTEST_SPLIT_SECONDS, seconds_a_deal)
        )
        most = min(_deals_in(2 * BLOCK_SECONDS, seconds_a_deal), share)
        return ceil(deals / ceil(deals / most))


def in_passes(
    backlogs: Mapping[str, Backlog], workers: Callable[[], int]
) -> Iterator[tuple[str, Table, range]]:
    """Yields a board's name, a table and the numbers of its matches, board by board in turn.

    What the backlogs put off meanwhile is left out.
    """
    while unfinished := [name for name, backlog in backlogs.items() if backlog.share_done < 1]:
        board = min(unfinished, key=lambda name: backlogs[name].share_done)
        for table, numbers in backlogs[board].next_pass(workers):
            yield board, table, numbers


class Passes(Scheduler):
    """Schedules the boards' backlogs. `make_block` takes what `in_passes` yields."""

    def __init__(
        self, backlogs: Mapping[str, Backlog], make_block: Callable[[str, Table, range], Block]
    ) -> None:
        self._backlogs, self._make_block, self._workers = backlogs, make_block, 1
        self._passes = in_passes(backlogs, lambda: self._workers)
        self._in_play = self._boards_served = 0
        #: The seconds that what was put off may take, before the passes go on.
        self._credit = 0.0

    def next_block(self, workers: int) -> Block | NoBlock:
        self._workers = workers
        work = self._put_off_work() if self._credit > 0 else None
        work = work or self._pass_work() or self._put_off_work()
        if work is None:
            # A block in play may yet run out of time, and come back.
            return NoBlock.NOTHING_YET if self._in_play else NoBlock.FINISHED
        self._in_play += len(work[2])
        return self._make_block(*work)

    def take_result(self, block: Block, result: BlockResult) -> None:
        self._in_play -= len(block.numbers)
        backlog, stalling = self._backlogs[block.conditions.board], stalling_bots(result.stalls)
        backlog.observe(block.slots, len(block.numbers), result.seconds, result.thinking, stalling)
        # No estimate foresees these.
        self._credit -= sum(result.stalls[name] for name in stalling)

    def take_back(self, block: Block) -> bool:
        self._in_play -= len(block.numbers)
        self._backlogs[block.conditions.board].take_back(block.table, block.numbers)
        return True

    def take_loss(self, block: Block) -> None:
        self._in_play -= len(block.numbers)

    def _pass_work(self) -> tuple[str, Table, range] | None:
        work = next(self._passes, None)
        if work and any(backlog.put_off for backlog in self._backlogs.values()):
            board, table, numbers = work
            seconds = self._backlogs[board].seconds_for(table, len(numbers))
            self._credit += seconds / _PASS_SECONDS_EACH
        return work

    def _put_off_work(self) -> tuple[str, Table, range] | None:
        boards = [name for name, backlog in self._backlogs.items() if backlog.put_off]
        if not boards:
            return None
        self._boards_served += 1
        board = boards[self._boards_served % len(boards)]
        table, numbers = self._backlogs[board].next_put_off(self._workers)
        self._credit -= self._backlogs[board].seconds_for(table, len(numbers))
        return board, table, numbers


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
