"""A host as a Ray actor. It runs on a node, and shares no files with the organiser."""

import asyncio
import gc
import os
from contextlib import AsyncExitStack
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple

import ray

from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.cgroups import cpu_quota
from arena_tournament.launch.cores import CoreClaim, Sharing, workers_that_fit
from arena_tournament.launch.linux import sacrifice_last, switch_less_often
from arena_tournament.launch.machine import machine_failures
from arena_tournament.launch.temporary import files_root
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError

# Finished matches pile up during a block and hold no cycles, so frequent collections only cost.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def our_version() -> str:
    return version("tabletop-arena")


class Site(NamedTuple):
    """Where Ray has put a worker."""

    node: str
    #: How many such workers the node has physical cores and memory for.
    room: int


class Condition(NamedTuple):
    """What the driver needs to know of a worker between blocks."""

    cores: frozenset[int] = frozenset()
    sharing: Sharing = Sharing.NOBODY
    warm_processes: int = 0


class HostActor:
    async def site(self, cores: int) -> Site:
        return Site(ray.get_runtime_context().get_node_id(), workers_that_fit(cores))

    async def start(
        self, settings: HostSettings, shared_name: str, cores: int, driver_version: str, lone: bool
    ) -> Condition:
        if our_version() != driver_version:
            raise ArenaError(f"it has tabletop-arena {our_version()}, not {driver_version}")
        self._resources = AsyncExitStack()
        # A lone worker has no neighbour to disturb, and its messages go faster over several cores.
        unpinned = lone and cpu_quota() is None
        self._claim = self._resources.enter_context(CoreClaim(0 if unpinned else cores))
        switch_less_often()
        sacrifice_last()
        self._shared = files_root() / shared_name
        self._playing: asyncio.Task[BlockResult] | None = None
        host = Host(replace(settings, shared_snapshots=self._shared))
        self._host = await self._resources.enter_async_context(host)
        gc.freeze()
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        return self._condition()

    async def has_snapshot(self, snapshot: str) -> bool:
        return self._host.has_snapshot(snapshot)

    async def receive_snapshot(self, snapshot: str, piece: bytes, offset: int, last: bool) -> None:
        archive = self._shared / f"incoming-{os.getpid()}" / f"{snapshot}.tar"
        with machine_failures(self._shared):
            archive.parent.mkdir(exist_ok=True)
            # A sending that was broken off starts again from 0.
            with archive.open("ab" if offset else "wb") as file:
                file.write(piece)
        if last:
            self._host.add_snapshot(archive)
            archive.unlink()

    async def play(self, block: Block) -> tuple[BlockResult, Condition]:
        # The driver may have stopped waiting for the last block, whose bots must not play beside.
        await self._stop_playing()
        self._playing = asyncio.create_task(self._play(block))
        return await self._playing, self._condition()

    async def dismiss_bots(self) -> dict[str, str]:
        await self._stop_playing()
        return await self._host.dismiss_bots()

    async def stop(self) -> None:
        await self._stop_playing()
        await self._resources.aclose()

    async def _play(self, block: Block) -> BlockResult:
        if self._claim.review():
            # They are still pinned to the cores that it has left.
            await self._host.dismiss_idle()
        return await self._host.play(block)

    def _condition(self) -> Condition:
        return Condition(self._claim.cores, self._claim.sharing, self._host.warm_processes)

    async def _stop_playing(self) -> None:
        if self._playing is not None and self._playing.cancel():
            await asyncio.wait([self._playing])
