"""Runs a piece of work with workers on Ray."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena_tournament.cluster.driver import Workers
from arena_tournament.cluster.session import embedded_ray, joined_ray
from arena_tournament.hosting.host import HostSettings
from arena_tournament.launch.linux import usable_cores
from arena_tournament.model.league import Entry

Outcome = TypeVar("Outcome")


class Placement(NamedTuple):
    #: None: a worker for each core.
    workers: int | None = None
    #: None: a private Ray on this machine.
    ray_address: str | None = None
    cores_each: int = 1

    def for_entries(self, entries: Iterable[Entry]) -> "Placement":
        """With enough cores a worker for the bot that is granted the most threads."""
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
) -> Outcome:
    """`archives` holds the bots' snapshots."""

    async def main() -> Outcome:
        from arena_tournament.cluster.ray_workers import RayWorkers

        embedded = placement.ray_address is None
        async with RayWorkers(
            settings, archives, placement.workers, placement.cores_each, embedded
        ) as pool:
            return await work(pool)

    cores = placement.local_workers * placement.cores_each
    with joined_ray(placement.ray_address) if placement.ray_address else embedded_ray(cores):
        return asyncio.run(main())
