"""What the driver asks of workers, wherever they run."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.schedule.warmth import Warmth


class WorkerError(Exception):
    """A failure of ours, which is never a bot's fault."""


class Worker(Protocol):
    @property
    def cores(self) -> frozenset[int]:
        """The cores that it is pinned to, if it is another process on this machine."""

    async def play(self, block: Block) -> BlockResult:
        """Plays the block, or raises `WorkerError`."""


class Workers(Protocol):
    def __len__(self) -> int: ...

    async def acquire(self) -> Worker:
        """Waits for a worker that is free."""

    def release(self, worker: Any) -> None: ...

    async def dismiss_bots(self) -> list[dict[str, str]]:
        """Ends the bots that are warm. Returns their last output, by host and bot."""


@runtime_checkable
class SeparateWorkers(Workers, Protocol):
    """Workers that come and go with the demand, and that each have warm bots of their own."""

    def any_free(self) -> bool: ...

    async def first_of(self, wanted: Callable[[], int]) -> Worker:
        """Does as `acquire`, for a caller that could use so many more workers, or none."""

    def warmth_of(self, worker: Any) -> Warmth: ...

    def warmest(self, worker: Any, block: Block) -> Worker:
        """Exchanges a worker for a free one that has fewer of the block's bots to start, if any."""


def failure_text(error: BaseException) -> str:
    return str(error) if isinstance(error, ArenaError) else f"{type(error).__name__}: {error}"
