"""A worker's own cores.

A claim keeps other workers off a core, but only those in the same network namespace. So workers in
other containers are found as any other program is: by watching who uses the cores.
"""

import os
import random
import socket
import time
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from pathlib import Path
from typing import Self

from arena_tournament.launch import cgroups, linux
from arena_tournament.launch.core_times import busy_shares
from arena_tournament.launch.topology import physical_cores

#: About what the driver and Ray's servers take, and then each worker with a few Python bots.
BASE_BYTES, WORKER_BYTES = 200 * 2**20, 250 * 2**20
_WATCH_SECONDS, _BUSY_SHARE = 0.05, 0.5
_SECONDS_IF_FREE, _SECONDS_IF_BUSY = 10.0, 2.0


class Sharing(Enum):
    """Who else is on a worker's cores."""

    NOBODY = auto()
    WORKERS = auto()
    OTHER_PROGRAMS = auto()


def workers_that_fit(cores_each: int) -> int:
    """Returns how many workers this machine has the cores and the memory for, and at least one."""
    by_memory = (linux.free_memory()[1] - BASE_BYTES) // WORKER_BYTES
    return max(1, min(linux.usable_cores() // cores_each, by_memory))


class CoreClaim:
    """Pins this process and its future children to so many physical cores, for `with`.

    With 0 it pins nothing. If the physical cores are taken, it makes do with their other threads.
    """

    def __init__(self, count: int, root: Path = cgroups.ROOT) -> None:
        #: The threads that it is pinned to, if any.
        self.cores: frozenset[int] = frozenset()
        self.sharing = Sharing.WORKERS if count else Sharing.NOBODY
        self._count, self._root = count, root
        self._allowed = os.sched_getaffinity(0) if count and linux.is_linux() else set()
        self._physical = physical_cores(self._allowed, root)
        self._claims: list[socket.socket] = []
        self._due, self._was_busy = time.monotonic() + _SECONDS_IF_BUSY, False

    def __enter__(self) -> Self:
        firsts = list(self._physical)
        if len(firsts) > self._count:
            if cgroups.cpu_quota(self._root):
                # Containers that start together all see the same idle cores.
                random.shuffle(firsts)
            firsts.sort(key=self._busy_cores(busy_shares(_WATCH_SECONDS)).__contains__)
        if self._claim(firsts):
            self.sharing = Sharing.NOBODY
        elif self._allowed:
            self._claim([*firsts, *sorted(self._allowed.difference(firsts))])
        return self

    def __exit__(self, *exception: object) -> None:
        if self._claims:
            linux.pin(self._allowed)
        self._let_go()

    def review(self) -> bool:
        """Now and then, looks for others on its cores. Returns whether it has moved to idle ones.

        Call it while nothing of ours runs there. Children that exist already do not move.
        """
        if not self._physical or time.monotonic() < self._due:
            return False
        if self.sharing is Sharing.WORKERS:
            # The run that had the cores may have ended.
            self._due = time.monotonic() + _SECONDS_IF_FREE
            if moved := self._claim(self._physical):
                self.sharing = Sharing.NOBODY
            return moved
        busy = self._busy_cores(busy_shares(_WATCH_SECONDS))
        is_busy = not busy.isdisjoint(self.cores)
        again, self._was_busy = is_busy and self._was_busy, is_busy
        # Uneven, or two workers on one core would keep leaving it together.
        wait = (_SECONDS_IF_BUSY if is_busy else _SECONDS_IF_FREE) * random.uniform(0.5, 1.5)
        self._due, self.sharing = time.monotonic() + wait, Sharing.NOBODY
        if not again:
            return False
        idle = list(self._physical.keys() - busy)
        random.shuffle(idle)
        if self._claim(idle):
            self._was_busy = False
            return True
        self.sharing, self._due = Sharing.OTHER_PROGRAMS, time.monotonic() + _SECONDS_IF_FREE
        return False

    def _busy_cores(self, shares: Mapping[int, float]) -> set[int]:
        return {
            first
            for first, threads in self._physical.items()
            if any(shares.get(thread, 0.0) > _BUSY_SHARE for thread in threads)
        }

    def _claim(self, among: Iterable[int]) -> bool:
        if claims := linux.claim_cores(self._count, among):
            self._let_go()
            self._claims, self.cores = claims, frozenset(os.sched_getaffinity(0))
        return bool(claims)

    def _let_go(self) -> None:
        while self._claims:
            self._claims.pop().close()
