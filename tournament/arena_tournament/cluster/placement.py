"""Where the workers run, and how they are started."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena_tournament.cluster.local_workers import LocalWorkers
from arena_tournament.cluster.session import embedded_ray, joined_ray
from arena_tournament.cluster.workers import Workers
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.linux import claim_cores, usable_cores
from arena_tournament.model.league import Entry

Outcome = TypeVar("Outcome")


class Placement(NamedTuple):
    """How many workers to have, and where."""

    #: None: a worker for each core.
    workers: int | None = None
    #: None: a private Ray on this machine.
    ray_address: str | None = None
    cores_each: int = 1

    def for_entries(self, entries: Iterable[Entry]) -> "Placement":
        """Gives each worker enough cores for the bot that is granted the most threads."""
        cores = max(entry.grants.threads or 1 for entry in entries)
        return self._replace(cores_each=cores if self.ray_address else min(cores, usable_cores()))

    @property
    def local_workers(self) -> int:
        return self.workers or usable_cores() // self.cores_each


def with_workers(
    placement: Placement,
    settings: HostSettings,
    archives: Path,
    work: Callable[[Workers], Awaitable[Outcome]],
    in_process: bool = False,
) -> Outcome:
    """Does the work on a new event loop: on Ray, or with one worker in this process.

    `archives` holds the bots' snapshots.
    """
    most, address, cores_each = placement

    async def here() -> Outcome:
        async with Host(settings) as host:
            return await work(LocalWorkers(host, archives))

    async def on_ray() -> Outcome:
        from arena_tournament.cluster.ray_workers import RayWorkers

        async with RayWorkers(settings, archives, most, cores_each, not address) as workers:
            return await work(workers)

    if in_process:
        with ExitStack() as claims:
            for claim in claim_cores(cores_each):
                claims.enter_context(claim)
            return asyncio.run(here())
    with joined_ray(address) if address else embedded_ray(placement.local_workers * cores_each):
        return asyncio.run(on_ray())
