"""The caps on a stranger's build. They are measured, since an ordinary user has no cgroups."""

import os
import shutil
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
#: Walking the folders may take a tenth of the time.
_REST_AFTER_A_WALK = 10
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

    def kernel_limits(self, sandboxed: bool) -> list[str]:
        """Starts a command that the kernel stops if it outruns the measuring."""
        # Outside a user namespace, a limit on tasks would count all the organiser's processes.
        tasks = 2 * self.threads if sandboxed else None
        return linux.kernel_limits(2 * self.memory + _RESERVE_BYTES, tasks)


class Meter:
    """Measures one build, which may write to `folders`."""

    def __init__(self, caps: Caps, folders: Sequence[Path]) -> None:
        self._caps, self._folders = caps, folders
        self._before = self._walk()
        self._free, self._next_walk = self._free_space(), 0.0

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
        if monotonic() >= self._next_walk or self._free - self._free_space() > caps.disk / 4:
            return self.broken_disk_cap(family)
        return None

    def broken_disk_cap(self, family: Sequence[int] = ()) -> str | None:
        start, self._free = monotonic(), self._free_space()
        files, size = (now - then for now, then in zip(self._walk(), self._before, strict=True))
        size += _removed_but_open(family) + _in_private_scratch(family)
        self._next_walk = monotonic() + _REST_AFTER_A_WALK * (monotonic() - start)
        if files > self._caps.files:
            return f"{self._caps.files:,} files"
        return f"{size_text(self._caps.disk)} on disk" if size > self._caps.disk else None

    def _free_space(self) -> int:
        return sum(shutil.disk_usage(folder).free for folder in self._folders)

    def _walk(self) -> tuple[int, int]:
        """Counts the files, and their bytes."""
        files, sizes = 0, {}
        try:
            for status in _everything_in(self._folders):
                files += 1
                sizes[status.st_dev, status.st_ino] = status.st_blocks * 512
        except _TooDeepError:
            files += self._caps.files + 1
        return files, sum(sizes.values())


class _TooDeepError(Exception):
    """Folders are nested so deeply that what is in them cannot be measured."""


def _everything_in(folders: Sequence[Path]) -> Iterator[os.stat_result]:
    waiting = list(map(str, folders))
    while waiting:
        folder = waiting.pop()
        if len(os.fsencode(folder)) > 3000:
            raise _TooDeepError
        with suppress(OSError):
            # A build could otherwise hide its files in a folder that it has closed to its owner.
            if not os.access(folder, os.R_OK | os.X_OK) and not os.path.islink(folder):
                os.chmod(folder, 0o700)
            with os.scandir(folder) as children:
                for child in children:
                    with suppress(OSError):
                        yield (status := child.stat(follow_symlinks=False))
                        if stat.S_ISDIR(status.st_mode):
                            waiting.append(child.path)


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
                descriptor = os.open(f"/proc/{pid}/root/{place}", os.O_RDONLY)
                try:
                    device, usage = os.fstat(descriptor).st_dev, os.fstatvfs(descriptor)
                finally:
                    os.close(descriptor)
                if device != os.stat(f"/{place}").st_dev:
                    sizes[device] = (usage.f_blocks - usage.f_bfree) * usage.f_frsize
    return sum(sizes.values())
