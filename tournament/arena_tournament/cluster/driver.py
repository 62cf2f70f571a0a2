"""Hands blocks to workers, and plays a block again when its worker fails."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Protocol

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.text.terminal import notify

MOST_FAILURES = 3


class WorkerError(Exception):
    """A failure of ours, which is never a bot's fault."""


class Worker(Protocol):
    async def play(self, block: Block) -> BlockResult:
        """Raises `WorkerError`."""


class Workers(Protocol):
    def __len__(self) -> int: ...

    async def acquire(self) -> Worker:
        """Waits for a worker that is free."""

    def release(self, worker: Any) -> None: ...


async def play_blocks(
    workers: Workers, blocks: Iterable[Block], on_result: Callable[[Block, BlockResult], None]
) -> None:
    """Takes each block only when a worker is free, so that its size can follow earlier results.

    Results arrive in any order, each once. A block that fails `MOST_FAILURES` times has none.
    """
    upcoming, exhausted = iter(blocks), False
    retries: deque[tuple[Block, int]] = deque()
    running: set[asyncio.Task[None]] = set()

    async def attempt(worker: Worker, block: Block, failures: int) -> None:
        try:
            on_result(block, await worker.play(block))
        except WorkerError as error:
            again = failures + 1 < MOST_FAILURES
            if again:
                retries.append((replace(block, retry=True), failures + 1))
            outcome = "will be played again" if again else "are left unplayed"
            notify(f"A worker failed ({error}). Its {len(block.numbers)} matches {outcome}.")
        finally:
            workers.release(worker)

    try:
        async with asyncio.TaskGroup() as group:
            while retries or running or not exhausted:
                if exhausted and not retries:
                    _, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                    continue
                worker = await workers.acquire()
                block, failures = retries.popleft() if retries else (next(upcoming, None), 0)
                if block is None:
                    exhausted = True
                    workers.release(worker)
                else:
                    running = {task for task in running if not task.done()}
                    running.add(group.create_task(attempt(worker, block, failures)))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
