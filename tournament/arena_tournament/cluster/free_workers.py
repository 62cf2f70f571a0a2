"""The workers that are free, and those who wait for one."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

One = TypeVar("One")


class FreeWorkers(Generic[One]):
    """Serves those who wait in turn. A worker is free only while nobody waits."""

    def __init__(self) -> None:
        self.free: list[One] = []
        self._waiting: dict[asyncio.Future[One], Callable[[], int]] = {}
        self._failure: Exception | None = None

    @property
    def wanted(self) -> int:
        """How many more workers those who wait could use."""
        return sum(wanted() for waiter, wanted in self._waiting.items() if not waiter.done())

    async def take(self, wanted: Callable[[], int], key: Callable[[One], float]) -> One:
        """Returns the free worker with the greatest key, or else waits for the next."""
        if self._failure is not None:
            raise self._failure
        if self.free:
            self.free.remove(worker := max(self.free, key=key))
            return worker
        waiter = asyncio.get_running_loop().create_future()
        self._waiting[waiter] = wanted
        try:
            return await waiter  # type: ignore[no-any-return]
        except asyncio.CancelledError:
            if not waiter.cancelled() and waiter.exception() is None:
                self.put(waiter.result())
            raise
        finally:
            del self._waiting[waiter]

    def put(self, worker: One) -> None:
        for waiter in self._waiting:
            if not waiter.done():
                waiter.set_result(worker)
                return
        self.free.append(worker)

    def fail(self, failure: Exception) -> None:
        """Raises this for all who wait, now and later."""
        self._failure = failure
        for waiter in self._waiting:
            if not waiter.done():
                waiter.set_exception(failure)
