"""The caps on a stranger's build. They are measured, since an ordinary user has no cgroups."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic

from arena_tournament.launch import linux
from arena_tournament.model.league import Entry, Settings
from arena_tournament.text.amounts import size_text

_SCRATCH_PLACES = ("tmp", "dev/shm")
#: Walking the folders may take a fiftieth of the time, unless the disk is filling.
_REST_AFTER_A_WALK = 50
_MOST_DEPTH = 200
_AS_A_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
# Runtimes reserve far more than they touch, so the kernel's limit only backs up our measuring.
_RESERVE_BYTES = 4 * 2**30


@dataclass(frozen=True)
class Caps:
    """Sizes are in bytes."""

    memory: int = 4 * 2**30
    #: Of what the build adds to its folder, its home and its temporary folders.
    disk: int = 4 * 2**30
    files: int = 250_000
    processes: int = 256
    threads: int = 4096

    def for_entry(self, entry: Entry, settings: Settings) -> "Caps":
        """Gives the build of a bot that may have much memory twice as much."""
        return replace(self, memory=max(self.memory, 2 * (entry.grants.memory or settings.memory)))

    def kernel_limits(self) -> list[str]:
        """Starts a command in a sandbox, which the kernel stops if it outruns the measuring."""
        return linux.kernel_limits(2 * self.memory + _RESERVE_BYTES, 2 * self.threads)


class Meter:
    """Measures one build, which may write to `folders`."""

    def __init__(self, caps: Caps, folders: Sequence[Path]) -> None:
        self._caps, self._folders = caps, folders
        self._before = self._walk()
        self._free, self._next_walk = self._room(), 0.0

    def broken_cap(self, pid: int) -> str | None:
        caps, family = self._caps, linux.family_of(pid)
        if len(family) > caps.processes:
            return f"{caps.processes} processes"
        threads, held, _ = zip((0, 0, 0), *map(linux.usage_of, family), strict=True)
        if sum(threads) > caps.threads:
            return f"{caps.threads} threads"
        # Forked children share pages, which the quick measure counts once for each.
        if sum(held) > caps.memory and sum(map(linux.share_of_memory, family)) > caps.memory:
            return f"{size_text(caps.memory)} of memory"
        files, size = (then - now for then, now in zip(self._free, self._room(), strict=True))
        if monotonic() >= self._next_walk or files > caps.files / 4 or size > caps.disk / 4:
            return self.broken_disk_cap(family)
        return None

    def broken_disk_cap(self, family: Sequence[int] = ()) -> str | None:
        start, self._free = monotonic(), self._room()
        files, size = (now - then for now, then in zip(self._walk(), self._before, strict=True))
        size += _removed_but_open(family) + _in_private_scratch(family)
        self._next_walk = monotonic() + _REST_AFTER_A_WALK * (monotonic() - start)
        if files > self._caps.files:
            return f"{self._caps.files:,} files"
        return f"{size_text(self._caps.disk)} on disk" if size > self._caps.disk else None

    def _room(self) -> tuple[int, int]:
        """Counts the files and the bytes that the folders' disks have room for."""
        disks = list(map(os.statvfs, self._folders))
        return sum(d.f_ffree for d in disks), sum(d.f_bfree * d.f_frsize for d in disks)

    def _walk(self) -> tuple[int, int]:
        """Counts the files, and their bytes."""
        files, sizes = 0, {}
        try:
            for folder in self._folders:
                for status in _everything_in(os.path.realpath(folder), None, _MOST_DEPTH):
                    files += 1
                    sizes[status.st_dev, status.st_ino] = status.st_blocks * 512
        except _TooDeepError:
            files += self._caps.files + 1
        return files, sum(sizes.values())


class _TooDeepError(Exception):
    """Folders are nested so deeply that what is in them cannot be measured."""


def _everything_in(name: str, parent: int | None, depth: int) -> Iterator[os.stat_result]:
    """Goes by descriptor, so that a folder swapped for a link meanwhile cannot lead it outside."""
    if not depth:
        raise _TooDeepError
    # chmod refuses a link with one of the last two.
    with suppress(OSError, NotImplementedError, ValueError):
        # A build could otherwise hide its files in a folder that it has closed to its owner.
        if not os.access(name, os.R_OK | os.X_OK, dir_fd=parent):
            os.chmod(name, 0o700, dir_fd=parent, follow_symlinks=False)
        descriptor = os.open(name, _AS_A_FOLDER, dir_fd=parent)
        try:
            for child in os.listdir(descriptor):
                try:
                    status = os.stat(child, dir_fd=descriptor, follow_symlinks=False)
                except OSError:
                    continue
                yield status
                if stat.S_ISDIR(status.st_mode):
                    yield from _everything_in(child, descriptor, depth - 1)
        finally:
            os.close(descriptor)


def _removed_but_open(family: Sequence[int]) -> int:
    sizes = {}
    for pid in family:
        with suppress(OSError):
            for name in os.listdir(f"/proc/{pid}/fd"):
                with suppress(OSError):
                    if not (status := os.stat(f"/proc/{pid}/fd/{name}")).st_nlink:
                        sizes[status.st_dev, status.st_ino] = status.st_blocks * 512
    return sum(sizes.values())


def _in_private_scratch(family: Sequence[int]) -> int:
    """Measures a sandbox's own /tmp and /dev/shm, which an old bubblewrap cannot cap."""
    sizes = {}
    for place in _SCRATCH_PLACES:
        for pid in family[-1:]:
            with suppress(OSError):
                descriptor = os.open(f"/proc/{pid}/root/{place}", _AS_A_FOLDER)
                try:
                    device, usage = os.fstat(descriptor).st_dev, os.fstatvfs(descriptor)
                finally:
                    os.close(descriptor)
                if device != os.stat(f"/{place}").st_dev:
                    sizes[device] = (usage.f_blocks - usage.f_bfree) * usage.f_frsize
    return sum(sizes.values())
