"""Deals a comparison's blocks, and counts their results in the order dealt."""

from bisect import insort
from collections import deque
from dataclasses import replace

from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.run.trials import TRIAL_MATCHES, Breakdown, find_breakdown
from arena_tournament.schedule.scheduler import NoBlock, Scheduler
from arena_tournament.store.packing import unpack

#: Short, because progress shows block by block, and what is played past the verdict is wasted.
_BLOCK_SECONDS = 1.0
_MOST_GROWTH = 4


class UntilDecided(Scheduler):
    """Schedules pairs until the tally is finished. `whole` has every number that may be dealt."""

    wants_late_results = False

    def __init__(self, whole: Block, tally: Tally) -> None:
        self._whole, self._tally = whole, tally
        #: In order. All but the last are what blocks had no time for.
        self._undealt = [whole.numbers]
        self._lost = False
        self._pairs_a_block = TRIAL_MATCHES // 2
        self._early: dict[int, tuple[Block, BlockResult]] = {}
        #: The blocks that the tally has counted, in order, for the caller to take.
        self.counted: deque[tuple[Block, BlockResult]] = deque()
        #: A bot that does not work. Its losses would give a verdict that says nothing of its play.
        self.broken: tuple[str, Breakdown] | None = None

    def next_block(self, workers: int) -> Block | NoBlock:
        if self._tally.finished or self.broken:
            return NoBlock.FINISHED
        if self._lost or not self._undealt:
            return NoBlock.NOTHING_YET
        size, first = 2 * self._pairs_a_block, self._undealt[0]
        numbers, self._undealt[:1] = first[:size], filter(None, [first[size:]])
        # One failed start is enough while a bot has never been seen to work.
        starts = self._whole.starts if self._tally.matches > self._whole.numbers.start else 1
        # The first block is the trial, which is judged whole.
        budget = None if numbers.start == self._whole.numbers.start else self._whole.budget
        return replace(self._whole, numbers=numbers, starts=starts, budget=budget)

    def take_back(self, block: Block) -> bool:
        insort(self._undealt, block.numbers, key=lambda numbers: numbers.start)
        return True

    def take_result(self, block: Block, result: BlockResult) -> None:
        pairs = len(block.numbers) // 2
        fitting = int(pairs * _BLOCK_SECONDS / max(result.seconds, 1e-6))
        self._pairs_a_block = max(1, min(fitting, pairs * _MOST_GROWTH))
        if block.numbers.start == self._whole.numbers.start:
            matches = list(unpack(result.packed))
            for slot, name in enumerate(block.slots):
                if breakdown := find_breakdown(matches, slot, must_always_start=True):
                    self.broken = name, breakdown
                    return
        self._early[block.numbers.start] = block, result
        while not self._tally.finished and self._tally.matches in self._early:
            block, result = self._early.pop(self._tally.matches)
            self._tally.count(unpack(result.packed))
            self.counted.append((block, result))

    def take_loss(self, block: Block) -> None:
        # No later match could ever be counted.
        self._lost = True
