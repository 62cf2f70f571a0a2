"""Which bots have processes on which workers, so that a table can go where few need starting."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse, islice
from typing import NamedTuple

from arena_tournament.model.block import Block
from arena_tournament.model.table import Table

_CANDIDATES = 32


class Cost(NamedTuple):
    """What it takes to play a table on a worker. The least is the best."""

    #: Of the processes that it would have to start, those of bots that another worker has warm.
    repeats: int
    #: All of them.
    starts: int
    #: How many of the bots another worker has warm.
    elsewhere: int


class Warmth:
    """One worker's warm bots. The workers of a run share `everywhere`, which counts them all."""

    def __init__(self, everywhere: defaultdict[str, Counter[str]] | None = None) -> None:
        self._everywhere = defaultdict(Counter) if everywhere is None else everywhere
        #: The processes of each board's bots, the least recently used first.
        self._lanes: OrderedDict[tuple[str, str], int] = OrderedDict()
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._processes = 0

    def add(self, block: Block) -> None:
        board, lanes = block.conditions.board, _lanes_of(block)
        for name in block.table:
            had = self._lanes.pop((board, name), 0)
            self._lanes[board, name] = max(had, lanes)
            self._processes += max(0, lanes - had)
            if not had:
                self._names[board].add(name)
                self._everywhere[board][name] += 1

    def keep(self, processes: int) -> None:
        """Forgets the oldest bots, as the worker has, until no more processes are left."""
        while self._processes > processes:
            (board, name), lanes = self._lanes.popitem(last=False)
            self._processes -= lanes
            self._names[board].remove(name)
            self._everywhere[board][name] -= 1

    def cost(self, board: str, table: Sequence[str], lanes: int) -> Cost:
        repeats = starts = elsewhere = 0
        for name in table:
            had = self._lanes.get((board, name), 0)
            missing, shared = max(0, lanes - had), self._everywhere[board][name] > bool(had)
            repeats, starts = repeats + missing * shared, starts + missing
            elsewhere += shared
        return Cost(repeats, starts, elsewhere)

    def cost_of(self, block: Block) -> Cost:
        return self.cost(block.conditions.board, block.table, _lanes_of(block))

    def others_on(self, board: str) -> int:
        """Counts the board's bots that are warm on other workers, once for each worker."""
        return self._everywhere[board].total() - len(self._names[board])

    def cheapest(self, board: str, tables: Sequence[Table]) -> tuple[Cost, Table]:
        """Returns a table that costs little, with its cost. Of equals it takes the first."""
        names = self._names[board]
        candidates = (
            _first(filter(names.issuperset, tables))
            or _first(filterfalse(names.isdisjoint, tables))
            or _first(tables)
        )
        costs = [self.cost(board, table, len(table)) for table in candidates]
        return min(costs), candidates[costs.index(min(costs))]


def _first(tables: Iterable[Table]) -> list[Table]:
    return list(islice(tables, _CANDIDATES))


def _lanes_of(block: Block) -> int:
    return block.conditions.players if block.conditions.paired else 1
