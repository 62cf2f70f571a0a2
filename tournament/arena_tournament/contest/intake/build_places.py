"""Lends workers' places to builds, so that a build slows no bot's clock."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from arena_tournament.cluster.workers import Workers
from arena_tournament.launch.linux import usable_cores

_SECONDS_BETWEEN_LOOKS = 0.1


class BuildPlaces:
    """Of several workers one is always left, so that matches and trials go on."""

    def __init__(self, workers: Workers) -> None:
        self._workers, self._taken = workers, 0
        self._first_in_line = asyncio.Lock()
        #: How many builds have a place or wait for one.
        self.wanted = 0

    @asynccontextmanager
    async def place(self) -> AsyncIterator[frozenset[int]]:
        """Holds a worker, and gives its cores if it has any of its own on this machine."""
        self.wanted += 1
        try:
            async with self._first_in_line:
                # Builds run here, however many workers a cluster has.
                while self._taken >= max(1, min(len(self._workers) - 1, usable_cores())):
                    await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                worker = await self._workers.acquire()
                self._taken += 1
            try:
                yield worker.cores
            finally:
                self._taken -= 1
                self._workers.release(worker)
        finally:
            self.wanted -= 1
