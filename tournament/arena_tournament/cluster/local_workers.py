"""Workers in this process, which share one host."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from arena_server.player import Player
from arena_tournament.cluster.workers import WorkerError, failure_text
from arena_tournament.hosting.host import Host
from arena_tournament.model.block import Block, BlockResult


class LocalWorkers:
    """Plays up to `count` blocks at once on an open host. `archives` holds the bots' snapshots."""

    cores: frozenset[int] = frozenset()

    def __init__(self, host: Host, archives: Path, count: int = 1) -> None:
        self._host, self._archives = host, archives
        self._count, self._free = count, asyncio.Semaphore(count)

    def __len__(self) -> int:
        return self._count

    async def acquire(self) -> "LocalWorkers":
        await self._free.acquire()
        return self

    def release(self, worker: object) -> None:
        self._free.release()

    async def dismiss_bots(self) -> list[dict[str, str]]:
        return [await self._host.dismiss_bots()]

    async def play(self, block: Block) -> BlockResult:
        try:
            for snapshot in filter(None, (bot.snapshot for bot in block.bots)):
                if not self._host.has_snapshot(snapshot):
                    archive = self._archives / f"{snapshot}.tar"
                    await asyncio.to_thread(self._host.add_snapshot, archive)
            return await self._host.play(block, self.remote_players(block))
        except Exception as error:
            raise WorkerError(failure_text(error)) from error

    def remote_players(self, block: Block) -> Mapping[str, Player]:
        """Returns the players of the block's remote bots, by name."""
        return {}
