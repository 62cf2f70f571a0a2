"""What the driver asks of workers, wherever they run."""

from typing import Any, Protocol

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError


class WorkerError(Exception):
    """A failure of ours, which is never a bot's fault."""


class Worker(Protocol):
    async def play(self, block: Block) -> BlockResult:
        """Plays the block, or raises `WorkerError`."""


class Workers(Protocol):
    def __len__(self) -> int: ...

    async def acquire(self) -> Worker:
        """Waits for a worker that is free."""

    def release(self, worker: Any) -> None: ...

    async def dismiss_bots(self) -> list[dict[str, str]]:
        """Ends the bots that are warm. Returns their last output, by host and bot."""


def failure_text(error: BaseException) -> str:
    return str(error) if isinstance(error, ArenaError) else f"{type(error).__name__}: {error}"
