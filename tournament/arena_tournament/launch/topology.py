"""Which of the processor's threads share a physical core."""

from collections.abc import Iterable
from pathlib import Path

from arena_tournament.launch.cgroups import ROOT


def physical_cores(threads: Iterable[int], root: Path = ROOT) -> dict[int, frozenset[int]]:
    """Returns the first of these threads on each core, with all the threads that the core has."""
    firsts: dict[frozenset[int], int] = {}
    for thread in sorted(threads):
        firsts.setdefault(_siblings(thread, root), thread)
    return {first: siblings for siblings, first in firsts.items()}


def _siblings(thread: int, root: Path) -> frozenset[int]:
    file = root / f"sys/devices/system/cpu/cpu{thread}/topology/thread_siblings_list"
    try:
        spans = [[*map(int, span.split("-"))] for span in file.read_text().split(",")]
    except (OSError, ValueError):
        spans = []
    return frozenset({thread}).union(*(range(span[0], span[-1] + 1) for span in spans))
