"""Schedules the tables that seat a remote bot, a match at a time, among the bots that are there."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.schedule.scheduler import NoBlock, Scheduler


@dataclass(eq=False)
class _OpenTable:
    #: With the numbers of all the table's matches.
    whole: Block
    remote: frozenset[str]
    unplayed: deque[range]
    left: int

    @property
    def launches(self) -> bool:
        return len(self.remote) < len(self.whole.bots)

    def take_match(self) -> Block:
        numbers = self.unplayed.popleft()
        if numbers[1:]:
            self.unplayed.appendleft(numbers[1:])
        return replace(self.whole, numbers=numbers[:1])


class Attendance(Scheduler):
    """Seats each bot in one match at a time, at the table that is furthest behind.

    Each of `tables` is a block of all a table's matches, and the numbers that are missing. `ready`
    gives the remote bots that could start a match. At most `cores` matches have launched bots,
    which would otherwise slow each other down on their own clocks.
    """

    def __init__(
        self,
        tables: Iterable[tuple[Block, Sequence[range]]],
        ready: Callable[[], Set[str]],
        cores: int,
    ) -> None:
        self._ready, self._cores = ready, cores
        self._open = [
            _OpenTable(
                whole,
                frozenset(bot.name for bot in whole.bots if bot.remote),
                deque(missing),
                sum(map(len, missing)),
            )
            for whole, missing in tables
        ]
        #: By the first of its bots, which is at no other.
        self._playing: dict[str, _OpenTable] = {}
        #: By remote bot, how many of its matches are unplayed.
        self.matches_left: Counter[str] = Counter()
        for table in self._open:
            self.matches_left.update(dict.fromkeys(table.remote, table.left))

    @property
    def playing(self) -> bool:
        return bool(self._playing)

    def give_up(self) -> None:
        """Stops waiting for the bots that are away."""
        self._open = []

    def next_block(self, workers: int) -> Block | NoBlock:
        if not self._open:
            return NoBlock.FINISHED
        busy = set(chain.from_iterable(table.whole.table for table in self._playing.values()))
        free = self._ready() - busy
        has_core = sum(table.launches for table in self._playing.values()) < self._cores
        playable = (
            table
            for table in (self._open if free else ())
            if table.remote <= free and busy.isdisjoint(table.whole.table)
            if has_core or not table.launches
        )
        table = max(playable, key=lambda one: one.left / len(one.whole.numbers), default=None)
        if table is None:
            return NoBlock.NOTHING_YET
        self._playing[table.whole.table[0]] = table
        return table.take_match()

    def take_result(self, block: Block, result: BlockResult) -> None:
        table = self._playing.pop(block.table[0])
        table.left -= 1
        self.matches_left.subtract(table.remote)
        if not table.left:
            self._open.remove(table)

    def take_loss(self, block: Block) -> None:
        table = self._playing.pop(block.table[0])
        if table.remote <= self._ready():
            # Its other matches would fail alike. They stay in `matches_left`, for the next run.
            self._open.remove(table)
        else:
            # A bot left before its match could be played, which is then to wait for it.
            table.unplayed.appendleft(block.numbers)
