"""One board's missing matches, cut into blocks by measured time."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from itertools import islice, pairwise
from math import ceil
from statistics import fmean

from arena_tournament.model.table import Table
from arena_tournament.schedule.slow_bots import slow_bots

#: Long enough to fill batches and hide the cost of dispatch; short enough to lose without regret.
BLOCK_SECONDS = 4.0
_SHORTEST_SPLIT_SECONDS = 0.25
_MOST_DEALS_A_BLOCK = 4000
#: Tables are taken so that the processes they need stay within so many, and so stay warm.
_WARM_PROCESSES = 256
_UNKNOWN_SECONDS, _LEAST_SECONDS = 0.05, 1e-6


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
        self._stalling: Set[str] = set()
        self._judge_speeds()
        #: The rest of the current pass: the numbers of its next tables, and then the others'.
        self._upcoming: dict[Table, deque[range]] = {}
        self._later: Iterator[tuple[Table, deque[range]]] = iter(())
        #: By table, in the order of their turns, the numbers that were left out of the passes.
        self.put_off: dict[Table, deque[range]] = {}

    @property
    def share_done(self) -> float:
        """The share of its deals that it has reached when the current pass is over."""
        return self._level / self._deals

    @property
    def deals_left(self) -> int:
        return self._deals_left

    @property
    def seconds_left(self) -> float:
        return self.usual_seconds_for(self._deals_left * self._players)

    def usual_seconds_for(self, matches: int) -> float:
        return matches * self._players * self._usual_seconds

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
        self._stalling = self._stalling - set(table) | stalling
        self._judge_speeds()

    def seconds_for(self, table: Table, matches: int) -> float:
        return sum(map(self._seconds.__getitem__, table)) * matches

    def take_back(self, table: Table, numbers: range) -> None:
        self._deals_left += len(numbers) // self._players
        self._put_off(table, numbers)

    def next_pass(self, workers: Callable[[], int]) -> Iterator[tuple[Table, range]]:
        self.begin_pass()
        while tables := self.upcoming(1):
            yield tables[0], self.take(tables[0], workers())

    def begin_pass(self) -> None:
        floor, step = self._level, _deals_in(BLOCK_SECONDS, self.usual_seconds_for(self._players))
        # A sliver left for a last pass would cost as much to dispatch as a whole block.
        self._level = self._deals if self._deals - floor <= step * 1.5 else floor + step
        self._later = self._missing_between(floor * self._players, self._level * self._players)

    def upcoming(self, count: int) -> list[Table]:
        """Returns the next tables of the current pass. Those of slow bots are put off instead."""
        while True:
            self._upcoming.update(islice(self._later, max(0, count - len(self._upcoming))))
            slow = [t for t in self._upcoming if not self._slow.isdisjoint(t)] if self._slow else []
            if not slow:
                return list(self._upcoming)
            for table in slow:
                for numbers in self._upcoming.pop(table):
                    self._put_off(table, numbers)

    def take(self, table: Table, workers: int, split_seconds: float = 0.0) -> range:
        """Takes a block of an upcoming table. It costs `split_seconds` to leave some to another."""
        numbers = self._take_from(self._upcoming[table], table, workers, split_seconds)
        if not self._upcoming[table]:
            del self._upcoming[table]
        return numbers

    def next_put_off(self, workers: int) -> tuple[Table, range]:
        """Takes a block from what was put off, of each table in turn, and slow bots' last."""
        table = next(filter(self._slow.isdisjoint, self.put_off), next(iter(self.put_off)))
        ranges = self.put_off.pop(table)
        numbers = self._take_from(ranges, table, workers)
        if ranges:
            self.put_off[table] = ranges
        return table, numbers

    def _missing_between(self, start: int, stop: int) -> Iterator[tuple[Table, deque[range]]]:
        for table, ranges in self._missing.items():
            parts = (range(max(one.start, start), min(one.stop, stop)) for one in ranges)
            if missing := deque(filter(None, parts)):
                yield table, missing

    def _put_off(self, table: Table, numbers: range) -> None:
        ranges = self.put_off.setdefault(table, deque())
        if ranges and ranges[-1].stop == numbers.start:
            numbers = range(ranges.pop().start, numbers.stop)
        ranges.append(numbers)

    def _take_from(
        self, ranges: deque[range], table: Table, workers: int, split_seconds: float = 0.0
    ) -> range:
        numbers, seconds_a_deal = ranges.popleft(), self.seconds_for(table, self._players)
        # Near the end, blocks shrink so that every worker has a share.
        least = _deals_in(_SHORTEST_SPLIT_SECONDS + split_seconds, seconds_a_deal)
        share = max(ceil(self._deals_left / workers), least)
        most = min(_deals_in(2 * BLOCK_SECONDS, seconds_a_deal), share)
        deals = len(numbers) // self._players
        size = ceil(deals / ceil(deals / most))
        self._deals_left -= size
        if rest := numbers[size * self._players :]:
            ranges.appendleft(rest)
        return numbers[: size * self._players]

    def _judge_speeds(self) -> None:
        self._slow = slow_bots(self._seconds) | self._stalling
        others = [seconds for name, seconds in self._seconds.items() if name not in self._slow]
        self._usual_seconds = fmean(others or self._seconds.values() or [0.0])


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
