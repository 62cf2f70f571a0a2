"""What Linux says of who had the processor's cores, and who waited for them."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from arena_tournament.launch.linux import is_linux, read_file

_NANOSECOND = 1e-9
_CLOCK_TICK = 1 / os.sysconf("SC_CLK_TCK")
# Places in /proc/PID/stat after the name, and in a core's line of /proc/stat.
_STATE, _CHILDREN_USER, _CHILDREN_SYSTEM = 0, 13, 14
_IDLE, _IO_WAIT, _STOLEN = 4, 5, 8
_OWN_THREAD = "/proc/thread-self"


class ThreadTimes(NamedTuple):
    """A thread's totals. A wait is counted only once it has ended."""

    ran: float = 0.0
    waited: float = 0.0
    #: How often it was given a core.
    runs: int = 0

    def since(self, earlier: "ThreadTimes") -> "ThreadTimes":
        return ThreadTimes(
            self.ran - earlier.ran, self.waited - earlier.waited, self.runs - earlier.runs
        )


class CoreTimes(NamedTuple):
    """Totals over the cores that this process may use."""

    cores: int
    idle: float
    #: Taken by the host of a virtual machine.
    stolen: float


def waits_are_counted() -> bool:
    return is_linux() and os.path.exists(f"{_OWN_THREAD}/schedstat")


def own_thread_times() -> ThreadTimes:
    return _thread_times(_OWN_THREAD)


def thread_times(family: Iterable[int]) -> dict[str, ThreadTimes]:
    """Returns the times of these processes' threads, under names that stay the same."""
    times = {}
    for thread in _threads(family):
        with suppress(OSError):
            times[thread] = _thread_times(thread)
    return times


def any_runnable(family: Iterable[int]) -> bool:
    """Returns whether a thread of these processes has a core, or waits for one."""
    for thread in _threads(family):
        with suppress(OSError):
            if _status_fields(thread)[_STATE] == b"R":
                return True
    return False


def processor_time(family: Iterable[int]) -> float:
    """Returns the seconds that these processes have run, with their ended threads and children."""
    seconds = 0.0
    for pid in family:
        with suppress(OSError):
            fields = _status_fields(f"/proc/{pid}")
            children = int(fields[_CHILDREN_USER]) + int(fields[_CHILDREN_SYSTEM])
            # The clock that clock_getcpuclockid(3) names, which is finer than the file's ticks.
            seconds += time.clock_gettime(~pid << 3 | 2) + children * _CLOCK_TICK
    return seconds


def core_times() -> CoreTimes:
    ours = {b"cpu%d" % core for core in os.sched_getaffinity(0)}
    rows = [row for row in _core_rows() if row[0] in ours]
    return CoreTimes(
        max(1, len(rows)),
        sum(int(row[_IDLE]) + int(row[_IO_WAIT]) for row in rows) * _CLOCK_TICK,
        sum(int(row[_STOLEN]) for row in rows) * _CLOCK_TICK,
    )


def busy_shares(seconds: float) -> dict[int, float]:
    """Waits so long, and returns the share of that time in which each core was in use."""
    try:
        before = {row[0]: row for row in _core_rows()}
        time.sleep(seconds)
        after = [row for row in _core_rows() if row[0] in before and row[0][3:].isdigit()]
    except OSError:
        return {}
    shares = {}
    for row in after:
        ticks = {n: int(row[n]) - int(before[row[0]][n]) for n in range(1, _STOLEN)}
        if total := sum(ticks.values()):
            shares[int(row[0][3:])] = 1 - (ticks[_IDLE] + ticks[_IO_WAIT]) / total
    return shares


def _core_rows() -> Iterator[list[bytes]]:
    return (line.split() for line in read_file("/proc/stat").splitlines() if line[:3] == b"cpu")


def _threads(family: Iterable[int]) -> Iterator[str]:
    for pid in family:
        with suppress(OSError):
            yield from (f"/proc/{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task"))


def _thread_times(folder: str) -> ThreadTimes:
    ran, waited, runs = map(int, read_file(f"{folder}/schedstat").split())
    return ThreadTimes(ran * _NANOSECOND, waited * _NANOSECOND, runs)


def _status_fields(folder: str) -> list[bytes]:
    # From the right, because a process chooses its name.
    return read_file(f"{folder}/stat").rpartition(b")")[2].split()
