"""Runs a piece of work with workers on Ray."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena_tournament.cluster.session import embedded_ray, joined_ray
from arena_tournament.driver import Workers
from arena_tournament.host import HostSettings
from arena_tournament.launch.linux import usable_cores
from arena_tournament.league.model import Entry

Outcome = TypeVar("Outcome")


class Crew(NamedTuple):
    #: None: a worker for each core.
    workers: int | None = None
    #: None: a private Ray on this machine.
    ray_address: str | None = None
    cores_each: int = 1

    def for_entries(self, entries: Iterable[Entry]) -> "Crew":
        """With enough cores a worker for the bot that is granted the most threads."""
        cores = max(entry.grants.threads or 1 for entry in entries)
        return self._replace(cores_each=cores if self.ray_address else min(cores, usable_cores()))

    @property
    def local_workers(self) -> int:
        return self.workers or usable_cores() // self.cores_each


def with_workers(
    crew: Crew,
    settings: HostSettings,
    archives: Path,
    work: Callable[[Workers], Awaitable[Outcome]],
) -> Outcome:
    """`archives` holds the bots' snapshots."""

    async def main() -> Outcome:
        from arena_tournament.cluster.workers import RayWorkers

        embedded = crew.ray_address is None
        async with RayWorkers(settings, archives, crew.workers, crew.cores_each, embedded) as pool:
            return await work(pool)

    cores = crew.local_workers * crew.cores_each
    with joined_ray(crew.ray_address) if crew.ray_address else embedded_ray(cores):
        return asyncio.run(main())
