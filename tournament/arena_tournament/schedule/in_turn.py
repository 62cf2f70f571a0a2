"""Several schedulers as one."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.schedule.scheduler import NoBlock, Scheduler
from arena_tournament.schedule.warmth import Warmth


class InTurn(Scheduler):
    """Asks its schedulers in turn. `key_of` tells which of them a block came from."""

    def __init__(
        self, schedulers: Mapping[Hashable, Scheduler], key_of: Callable[[Block], Hashable]
    ) -> None:
        self._schedulers, self._key_of = schedulers, key_of
        self._unfinished = deque(dict.fromkeys(schedulers.values()))

    def next_block(self, workers: int) -> Block | NoBlock:
        for _ in range(len(self._unfinished)):
            scheduler = self._unfinished.popleft()
            answer = scheduler.next_block(workers)
            if answer is not NoBlock.FINISHED:
                self._unfinished.append(scheduler)
            if isinstance(answer, Block):
                return answer
        return NoBlock.NOTHING_YET if self._unfinished else NoBlock.FINISHED

    def take_warmth(self, warmth: Warmth) -> None:
        for scheduler in self._unfinished:
            scheduler.take_warmth(warmth)

    def workers_wanted(self) -> int | None:
        wanted = [scheduler.workers_wanted() for scheduler in self._unfinished]
        return None if None in wanted else sum(filter(None, wanted))

    def take_result(self, block: Block, result: BlockResult) -> None:
        self._schedulers[self._key_of(block)].take_result(block, result)

    def take_back(self, block: Block) -> bool:
        return self._schedulers[self._key_of(block)].take_back(block)

    def take_loss(self, block: Block) -> None:
        self._schedulers[self._key_of(block)].take_loss(block)
