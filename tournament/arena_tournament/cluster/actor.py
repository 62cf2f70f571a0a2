"""A host as a Ray actor. It runs on a node, and shares no files with the organiser."""

import asyncio
import gc
import os
from contextlib import AsyncExitStack
from dataclasses import replace
from importlib.metadata import version

from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.linux import claim_cores, switch_less_often
from arena_tournament.launch.machine import machine_failures
from arena_tournament.launch.temporary import files_root
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError

# Finished matches pile up during a block and hold no cycles, so frequent collections only cost.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def our_version() -> str:
    return version("tabletop-arena")


class HostActor:
    async def start(
        self, settings: HostSettings, shared_name: str, cores: int, driver_version: str
    ) -> bool:
        """Returns whether it got so many cores of its own. With 0 it is not pinned."""
        if our_version() != driver_version:
            raise ArenaError(f"it has tabletop-arena {our_version()}, not {driver_version}")
        self._claims = claim_cores(cores) if cores else []
        switch_less_often()
        self._shared = files_root() / shared_name
        self._playing: asyncio.Task[BlockResult] | None = None
        self._resources = AsyncExitStack()
        host = Host(replace(settings, shared_snapshots=self._shared))
        self._host = await self._resources.enter_async_context(host)
        gc.freeze()
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        return len(self._claims) == cores

    async def has_snapshot(self, snapshot: str) -> bool:
        return self._host.has_snapshot(snapshot)

    async def receive_snapshot(self, snapshot: str, piece: bytes, last: bool) -> None:
        archive = self._shared / f"incoming-{os.getpid()}" / f"{snapshot}.tar"
        with machine_failures(self._shared):
            archive.parent.mkdir(exist_ok=True)
            with archive.open("ab") as file:
                file.write(piece)
        if last:
            self._host.add_snapshot(archive)
            archive.unlink()

    async def play(self, block: Block) -> BlockResult:
        self._playing = asyncio.create_task(self._host.play(block))
        return await self._playing

    async def dismiss_bots(self) -> dict[str, str]:
        await self._stop_playing()
        return await self._host.dismiss_bots()

    async def stop(self) -> None:
        await self._stop_playing()
        await self._resources.aclose()

    async def _stop_playing(self) -> None:
        if self._playing is not None and self._playing.cancel():
            await asyncio.wait([self._playing])
