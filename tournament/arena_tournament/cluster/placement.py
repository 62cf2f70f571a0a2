"""Where the workers run, and how they are started."""

import asyncio
import os
import resource
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from arena_tournament.cluster.local_workers import LocalWorkers
from arena_tournament.cluster.session import (
    ADDRESS_VARIABLE,
    JOB_VARIABLE,
    NoRayError,
    RayStartError,
    embedded_ray,
    joined_ray,
)
from arena_tournament.cluster.workers import Workers
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.cores import BASE_BYTES, WORKER_BYTES, CoreClaim, workers_that_fit
from arena_tournament.launch.linux import free_memory, usable_cores
from arena_tournament.model.league import Entry
from arena_tournament.text.amounts import size_text
from arena_tournament.text.terminal import notify

Outcome = TypeVar("Outcome")

_STARTS = 2
#: Ray's word for a cluster of one's own. Passed on, it would start one that is not confined.
_PRIVATE = "local"
_JOB_FOLDER = "working_dir_files"
_MOST_FILES = 65536


class Placement(NamedTuple):
    """How many workers to have, and where."""

    #: None: a worker for each physical core, or on a cluster as many as the work justifies.
    workers: int | None = None
    #: None: the cluster of the Ray job that this is, or else a private Ray on this machine.
    ray_address: str | None = None
    cores_each: int = 1

    @property
    def cluster(self) -> str | None:
        """The address of the cluster to join, if any."""
        if self.ray_address:
            return None if self.ray_address == _PRIVATE else self.ray_address
        named = os.environ.get(ADDRESS_VARIABLE) if JOB_VARIABLE in os.environ else None
        return named if named and named != _PRIVATE else None

    def for_entries(self, entries: Iterable[Entry]) -> "Placement":
        """Gives each worker enough cores for the bot that is granted the most threads."""
        cores = max(entry.grants.threads or 1 for entry in entries)
        return self._replace(cores_each=cores if self.cluster else min(cores, usable_cores()))

    @property
    def local_workers(self) -> int:
        return self.workers or workers_that_fit(self.cores_each)


def with_workers(
    placement: Placement,
    settings: HostSettings,
    archives: Path,
    work: Callable[[Workers], Awaitable[Outcome]],
    in_process: bool = False,
) -> Outcome:
    """Does the work on a new event loop: on Ray, or with one worker in this process.

    `archives` holds the bots' snapshots. If a private Ray cannot be had, this process plays.
    """
    address, cores_each = placement.cluster, placement.cores_each

    async def here() -> Outcome:
        async with Host(settings) as host:
            return await work(LocalWorkers(host, archives))

    async def on_ray() -> Outcome:
        from arena_tournament.cluster.ray_workers import RayWorkers

        most = placement.workers if address else placement.local_workers
        async with RayWorkers(settings, archives, most, cores_each, not address) as workers:
            return await work(workers)

    if not in_process:
        _explain_environment(placement, archives)
        if address:
            with joined_ray(address):
                return asyncio.run(on_ray())
        for starts in range(1, _STARTS + 1):
            try:
                _require_memory_for_ray()
                with embedded_ray(placement.local_workers * cores_each):
                    return asyncio.run(on_ray())
            except NoRayError as error:
                if starts == _STARTS or not isinstance(error, RayStartError):
                    notify(f"{error}, so this process plays, one table at a time.")
                    break
                notify(f"{error}. Trying again.")
    _allow_many_files()
    with CoreClaim(cores_each):
        return asyncio.run(here())


def _require_memory_for_ray() -> None:
    if (total := free_memory()[1]) < BASE_BYTES + WORKER_BYTES:
        raise NoRayError(f"{size_text(total)} of memory is too little for Ray")


def _explain_environment(placement: Placement, archives: Path) -> None:
    named = os.environ.get(ADDRESS_VARIABLE)
    if named and named != _PRIVATE and not placement.ray_address:
        if placement.cluster:
            notify(f"This is a Ray job, so it plays on the job's cluster at {named}.")
        else:
            notify(f"{ADDRESS_VARIABLE} is ignored. To play on that cluster, give --ray-address.")
    if JOB_VARIABLE in os.environ and _JOB_FOLDER in archives.resolve().parts:
        notify(
            "warning: the results are in the job's working folder, which Ray may delete once the "
            "job ends. Choose a lasting folder with --out."
        )


def _allow_many_files() -> None:
    """Raises the soft limit, as Ray does for its workers: each warm bot holds several files."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_FILES if hard == resource.RLIM_INFINITY else min(_MOST_FILES, hard)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
