"""Cuts what is missing into blocks, in passes over all tables.

Each pass brings every table of a board to the same number of deals, so the leaderboard is balanced
whenever the league stops. Blocks are sized by measured time. The tables of a slow bot are put off,
so that they do not set the pace of the rest.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import ceil

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.table import Table
from arena_tournament.schedule.backlog import BLOCK_SECONDS, Backlog
from arena_tournament.schedule.scheduler import NoBlock, Scheduler
from arena_tournament.schedule.slow_bots import stalling_bots
from arena_tournament.schedule.warmth import Warmth

__all__ = ["BLOCK_SECONDS", "Backlog", "Passes", "in_passes", "missing_ranges"]

#: While a pass has work, what was put off gets a second for so many of the passes'.
_PASS_SECONDS_EACH = 9
#: A worker chooses among so many tables for each worker. More would unbalance a part of a pass.
_TABLES_A_WORKER, _MOST_TABLES = 32, 2048
#: About what it takes to start a Python bot's process.
_START_SECONDS = 0.2
#: With less to do than this, a worker would spend more time starting than playing.
_SECONDS_A_WORKER = 5.0


def missing_ranges(played: Iterable[range], wanted: int) -> list[range]:
    """What the sorted ranges leave out of the numbers below `wanted`."""
    gaps, start = [], 0
    for numbers in (*played, range(wanted, wanted)):
        if gap := range(start, min(numbers.start, wanted)):
            gaps.append(gap)
        start = max(start, numbers.stop)
    return gaps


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
        self._warmth: Warmth | None = None
        self._in_play = self._boards_served = 0
        #: The seconds that what was put off may take, before the passes go on.
        self._credit = 0.0

    def take_warmth(self, warmth: Warmth) -> None:
        self._warmth = warmth

    def workers_wanted(self) -> int:
        deals = sum(backlog.deals_left for backlog in self._backlogs.values())
        return min(deals, ceil(self._seconds_left() / _SECONDS_A_WORKER))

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
        work = self._next_of_passes()
        if work and any(backlog.put_off for backlog in self._backlogs.values()):
            board, table, numbers = work
            seconds = self._backlogs[board].seconds_for(table, len(numbers))
            self._credit += seconds / _PASS_SECONDS_EACH
        return work

    def _next_of_passes(self) -> tuple[str, Table, range] | None:
        """Takes the block that costs the worker least, or else the first."""
        upcoming, warmth = self._upcoming(), self._warmth
        if not upcoming:
            return None
        if warmth is None:
            board, (table, *_) = next(iter(upcoming.items()))
            return board, table, self._backlogs[board].take(table, self._workers)
        best = {board: warmth.cheapest(board, tables) for board, tables in upcoming.items()}
        board = min(best, key=lambda name: (best[name][0], warmth.others_on(name)))
        backlog, (cost, table) = self._backlogs[board], best[board]
        rest = self._seconds_left() + backlog.usual_seconds_for(self._in_play)
        if self._in_play and rest < cost.repeats * _START_SECONDS:
            # The workers that have these bots will be through before this one has started them.
            return None
        # The other boards keep their share of the workers busy.
        share = backlog.seconds_left / (self._seconds_left() or 1.0)
        cold_elsewhere = (len(table) - cost.elsewhere) * len(table)
        workers = max(1, round(self._workers * share))
        return board, table, backlog.take(table, workers, cold_elsewhere * _START_SECONDS)

    def _upcoming(self) -> dict[str, list[Table]]:
        """Returns the boards' next tables. A board begins a pass when it is ahead of no other."""
        count = min(_TABLES_A_WORKER * self._workers, _MOST_TABLES) if self._warmth else 1
        while True:
            upcoming = {name: one.upcoming(count) for name, one in self._backlogs.items()}
            upcoming = {name: tables for name, tables in upcoming.items() if tables}
            shares = {name: one.share_done for name, one in self._backlogs.items()}
            least = min(shares.values(), default=1)
            due = [name for name in shares if shares[name] == least < 1 and name not in upcoming]
            if not due or (upcoming and self._warmth is None):
                return upcoming
            self._backlogs[due[0]].begin_pass()

    def _seconds_left(self) -> float:
        return sum(backlog.seconds_left for backlog in self._backlogs.values())

    def _put_off_work(self) -> tuple[str, Table, range] | None:
        boards = [name for name, backlog in self._backlogs.items() if backlog.put_off]
        if not boards:
            return None
        self._boards_served += 1
        board = boards[self._boards_served % len(boards)]
        table, numbers = self._backlogs[board].next_put_off(self._workers)
        self._credit -= self._backlogs[board].seconds_for(table, len(numbers))
        return board, table, numbers
