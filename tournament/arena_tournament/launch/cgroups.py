"""The limits that a container, systemd or Slurm sets, at any level of either version of cgroups.

`root` is where /proc and /sys are found.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

ROOT = Path("/")
_MEMORY_LIMITS = ("memory.max", "memory.high", "memory.limit_in_bytes")
#: What cannot be given back without swap. Version 1 has the totals, and version 2 the others.
_MEMORY_HELD = (("total_rss", "total_shmem"), ("anon", "shmem"))
#: Version 1 writes "no limit" as a number near 2**63.
_NO_LIMIT = 2**60
_ESCAPE = re.compile(r"\\([0-7]{3})")


class MemoryLimit(NamedTuple):
    """A limit in bytes, and what all the processes under it hold."""

    limit: int
    held: int


def cpu_quota(root: Path = ROOT) -> float | None:
    """Returns the cores' worth of time that the tightest quota allows, if there is one."""
    quotas = []
    for folder in _levels("cpu", root):
        words = _words(folder, "cpu.max") or _words(folder, "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(words) == 2 and all(word.isdigit() and int(word) for word in words):
            quotas.append(int(words[0]) / int(words[1]))
    return min(quotas, default=None)


def memory_limits(root: Path = ROOT) -> Iterator[MemoryLimit]:
    for folder in _levels("memory", root):
        words = _words(folder, "memory.stat")
        totals = dict(zip(words[::2], words[1::2], strict=False))
        # In version 1 this tells of the levels that a container cannot see.
        limits = [*_words(folder, *_MEMORY_LIMITS), totals.get("hierarchical_memory_limit", "")]
        limit = min(map(int, filter(str.isdigit, limits)), default=_NO_LIMIT)
        if limit < _NO_LIMIT:
            keys = next((keys for keys in _MEMORY_HELD if keys[0] in totals), ())
            yield MemoryLimit(limit, sum(int(totals.get(key, 0)) for key in keys))


@cache
def _levels(controller: str, root: Path) -> tuple[Path, ...]:
    """Returns the folders of this process's group and of those above it, as far as they show."""
    groups = {}
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            groups["cgroup" if controllers else "cgroup2"] = PurePosixPath(path)
    folders = []
    for line in _text(root / "proc/self/mountinfo").splitlines():
        mount, _, system = (part.split(" ") for part in line.partition(" - "))
        kind, options = system[0], system[-1].split(",")
        if kind in groups and (kind == "cgroup2" or controller in options):
            top, place = (_ESCAPE.sub(lambda code: chr(int(code[1], 8)), one) for one in mount[3:5])
            if groups[kind].is_relative_to(top) and ".." not in groups[kind].parts:
                inner = groups[kind].relative_to(top)
                folders += [root / place.lstrip("/") / one for one in (inner, *inner.parents)]
    return tuple(dict.fromkeys(folders))


def _words(folder: Path, *names: str) -> list[str]:
    return [word for name in names for word in _text(folder / name).split()]


def _text(file: Path) -> str:
    with suppress(OSError):
        return file.read_text(errors="surrogateescape")
    return ""
