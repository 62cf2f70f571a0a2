"""Hands a scheduler's blocks to workers, and plays a block again when its worker fails."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from time import monotonic

from arena_server.tasks import task_group
from arena_tournament.cluster.cut_blocks import finished_parts, in_pieces, unplayed_parts
from arena_tournament.cluster.workers import SeparateWorkers, Worker, WorkerError, Workers
from arena_tournament.launch.machine import MachineError
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.schedule.scheduler import NoBlock, Scheduler
from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import notify

MOST_FAILURES = 3

OnResult = Callable[[Block, BlockResult], None]


class Driver:
    """Runs one scheduler. `on_result` hears of each result just after the scheduler has.

    No block is started after `deadline`, by the monotonic clock, except to play it again. A
    scheduler that waits for more than results needs `on_idle`, which is called whenever it has
    nothing yet; it is then asked again after each `wake`.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        workers: Workers,
        on_result: OnResult,
        deadline: float = inf,
        on_idle: Callable[[], None] | None = None,
    ) -> None:
        self._scheduler, self._workers, self._on_result = scheduler, workers, on_result
        self._separate = workers if isinstance(workers, SeparateWorkers) else None
        self._deadline, self._on_idle = deadline, on_idle
        self._retries: deque[tuple[Block, int]] = deque()
        self._leftovers: deque[Block] = deque()
        self._running: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()

    def wake(self) -> None:
        self._changed.set()

    async def run(self) -> None:
        """Returns when the scheduler has finished, or when nothing can change its answer."""
        async with task_group() as group:
            finished = False
            while True:
                self._changed.clear()
                if self._retries or self._leftovers or not finished:
                    answer = await self._start_next(group)
                    if answer is None:
                        continue
                    finished = answer is NoBlock.FINISHED
                if finished and not self._scheduler.wants_late_results:
                    break
                if not finished and self._on_idle is not None:
                    self._on_idle()
                if not self._running and (finished or self._on_idle is None):
                    break
                await self._wait(inf if finished else self._deadline - monotonic())
            for task in self._running:
                task.cancel()

    async def _start_next(self, group: asyncio.TaskGroup) -> NoBlock | None:
        worker, failures = await self._free_worker(), 0
        answer: Block | NoBlock = NoBlock.FINISHED
        if self._retries:
            answer, failures = self._retries.popleft()
        elif monotonic() >= self._deadline:
            self._leftovers.clear()
        elif self._leftovers:
            answer = self._leftovers.popleft()
        else:
            answer = self._scheduler.next_block(len(self._workers))
        if isinstance(answer, NoBlock):
            if worker is not None:
                self._workers.release(worker)
            return answer
        if worker is None:
            self._leftovers.append(answer)
            return None
        if self._separate is not None:
            worker = self._separate.warmest(worker, answer)
        self._running.add(group.create_task(self._attempt(worker, answer, failures)))
        return None

    async def _free_worker(self) -> Worker | None:
        """Waits for a worker, so that the scheduler knows all that it can when it is asked.

        With nothing in play it can learn no more, and no worker is started just to ask it.
        """
        if self._separate is None:
            return await self._workers.acquire()
        if not (self._running or self._retries or self._leftovers or self._separate.any_free()):
            return None
        worker = await self._separate.first_of(self._more_workers)
        self._scheduler.take_warmth(self._separate.warmth_of(worker))
        return worker

    def _more_workers(self) -> int:
        """Returns how many workers it could use beside those that are playing."""
        playing, more = len(self._running), len(self._retries)
        if monotonic() < self._deadline:
            wanted = self._scheduler.workers_wanted()
            # Without an estimate, their number doubles for as long as each gets a block.
            more += len(self._leftovers) + (playing if wanted is None else max(0, wanted - playing))
        return more if playing else max(1, more)

    async def _attempt(self, worker: Worker, block: Block, failures: int) -> None:
        try:
            result = await worker.play(block)
        except WorkerError as error:
            if failures + 1 == MOST_FAILURES and isinstance(error.__cause__, MachineError):
                # Every other block would fail alike.
                raise MachineError(f"{error}. No bot is blamed for this") from error
            if again := failures + 1 < MOST_FAILURES:
                self._retries.append((replace(block, retry=True), failures + 1))
            else:
                self._scheduler.take_loss(block)
            matches = counted(len(block.numbers), "match", "matches")
            outcome = "will be played again" if again else "will be left unplayed"
            notify(f"A worker failed ({error}). Its {matches} {outcome}.")
        else:
            self._report(block, result)
        finally:
            self._running.discard(asyncio.current_task())
            self._workers.release(worker)
            self.wake()

    def _report(self, block: Block, result: BlockResult) -> None:
        parts = [(block, result)]
        if result.unplayed:
            parts = list(finished_parts(block, result))
            for rest in unplayed_parts(block, result):
                if not self._scheduler.take_back(rest):
                    self._leftovers.extend(in_pieces(rest, result.packed.matches))
        for part in parts:
            self._scheduler.take_result(*part)
            self._on_result(*part)

    async def _wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(None if seconds == inf else seconds):
                await self._changed.wait()
