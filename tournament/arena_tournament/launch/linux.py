"""What only Linux has. Each function has a fallback for other systems."""

import os
import platform
import re
import resource
import shutil
import socket
import struct
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from arena_tournament.launch import cgroups
from arena_tournament.launch.topology import physical_cores

#: Set to 1 to run as on a system that is not Linux.
PORTABLE_VARIABLE = "ARENA_PORTABLE"

# The architecture's audit number, and its numbers of setpgid, setsid and sched_setaffinity.
_ESCAPE_CALLS = {"x86_64": (0xC000003E, (109, 112, 203)), "aarch64": (0xC00000B7, (154, 157, 122))}
_COUNTS_TASKS_BY_NAMESPACE = (5, 14)


def is_linux() -> bool:
    return sys.platform == "linux" and os.environ.get(PORTABLE_VARIABLE) != "1"


def usable_cores(root: Path = cgroups.ROOT) -> int:
    """Counts the physical cores that this process may use, within its CPU quota."""
    if not is_linux():
        return psutil.cpu_count(logical=False) or os.cpu_count() or 1
    cores = len(physical_cores(os.sched_getaffinity(0), root))
    return max(1, min(cores, int(cgroups.cpu_quota(root) or cores)))


def claim_cores(count: int, among: Iterable[int] | None = None) -> list[socket.socket]:
    """Pins this process and its future children to the first cores that no worker has claimed.

    A claim lasts while its socket is open. Without enough free cores nothing is pinned.
    """
    if not is_linux():
        return []
    claims: dict[int, socket.socket] = {}
    for core in sorted(os.sched_getaffinity(0)) if among is None else among:
        if len(claims) < count:
            # An abstract address that is bound but never listened on is a lock without a file.
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind(f"\0tabletop-arena core {core}")
                claims[core] = claim
            except OSError:
                claim.close()
    if len(claims) < count:
        for claim in claims.values():
            claim.close()
        return []
    pin(claims)
    return list(claims.values())


def pin(cores: Collection[int]) -> None:
    if cores:
        _for_each_thread(lambda thread: os.sched_setaffinity(thread, cores))


def switch_less_often() -> None:
    """Sets the batch scheduling policy for this process and its future children.

    A message passes through several threads. Under this policy each finishes its part before the
    next one runs, which saves a fifth of the switches.
    """
    if is_linux():
        policy = os.SCHED_BATCH, os.sched_param(0)
        _for_each_thread(lambda thread: os.sched_setscheduler(thread, *policy))


def _for_each_thread(change: Callable[[int], None]) -> None:
    for thread in os.listdir("/proc/self/task"):
        with suppress(ProcessLookupError, PermissionError):
            change(int(thread))


def family_of(pid: int) -> list[int]:
    """A process and its descendants."""
    if not (is_linux() and os.path.exists("/proc/thread-self/children")):
        try:
            return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
        except psutil.Error:
            return []
    family = [pid]
    for member in family:
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{member}/task"):
                with suppress(OSError):
                    family += map(int, read_file(f"/proc/{member}/task/{thread}/children").split())
    return family


def usage_of(pid: int) -> tuple[int, int, int]:
    """A process's threads, and the bytes that it holds (mapped files aside) now and at most."""
    try:
        if not is_linux():
            process = psutil.Process(pid)
            resident = process.memory_info().rss
            return process.num_threads(), resident, resident
        status = read_file(f"/proc/{pid}/status")
    except (OSError, psutil.Error):
        return 0, 0, 0
    files = _number(status, b"RssFile:")
    held = _number(status, b"VmRSS:") - files + _number(status, b"VmSwap:")
    return _number(status, b"Threads:"), held << 10, (_number(status, b"VmHWM:") - files) << 10


def share_of_memory(pid: int) -> int:
    """Measures the bytes of `usage_of`, with pages divided among those who share them.

    It is slow.
    """
    if is_linux():
        with suppress(OSError):
            totals = read_file(f"/proc/{pid}/smaps_rollup")
            held = _number(totals, b"\nPss:") - _number(totals, b"Pss_File:")
            return (held + _number(totals, b"SwapPss:")) << 10
    return usage_of(pid)[1]


def free_memory(root: Path = cgroups.ROOT) -> tuple[int, int]:
    """The bytes available and in all, within the limits of this process's cgroups."""
    memory = psutil.virtual_memory()
    available, total = memory.available, memory.total
    for limit, held in cgroups.memory_limits(root) if is_linux() else ():
        available, total = min(available, limit - held), min(total, limit)
    return available, total


def sacrifice_last() -> None:
    """Undoes Ray's advice to the kernel, which is to end a worker first if memory runs out."""
    if is_linux():
        with suppress(OSError):
            parents = Path(f"/proc/{os.getppid()}/oom_score_adj").read_text()
            Path("/proc/self/oom_score_adj").write_text(parents)


def sacrifice_first(pid: int) -> None:
    """Tells the kernel to end this process, and not the referee, if memory runs out."""
    if is_linux():
        with suppress(OSError):
            Path(f"/proc/{pid}/oom_score_adj").write_text("1000")


def kernel_limits(data_bytes: int, tasks: int | None) -> list[str]:
    """The start of a command that runs the rest under these limits, and without core dumps."""
    prlimit = is_linux() and shutil.which("prlimit", path=os.defpath)
    if not prlimit:
        return []

    def allowed(kind: int, wanted: int) -> int:
        hard = resource.getrlimit(kind)[1]
        return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)

    limits = ["--core=0", f"--data={allowed(resource.RLIMIT_DATA, data_bytes)}"]
    kernel = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    if tasks and kernel >= _COUNTS_TASKS_BY_NAMESPACE:
        limits.append(f"--nproc={allowed(resource.RLIMIT_NPROC, tasks)}")
    return [prlimit, *limits, "--"]


def escape_filter() -> bytes | None:
    """A seccomp program under which a process cannot leave its process group or its cores.

    The calls report success and do nothing, so that libraries which make them keep working.
    """
    if platform.machine() not in _ESCAPE_CALLS:
        return None
    architecture, calls = _ESCAPE_CALLS[platform.machine()]
    load, jump_if_equal, jump_if_at_least, answer = 0x20, 0x15, 0x35, 0x06
    allow, pretend, unknown_call, x32_calls = 0x7FFF0000, 0x00050000, 0x00050026, 0x40000000
    program = [
        (load, 0, 0, 4),
        (jump_if_equal, 1, 0, architecture),
        (answer, 0, 0, unknown_call),
        (load, 0, 0, 0),
        (jump_if_at_least, 0, 1, x32_calls),
        (answer, 0, 0, unknown_call),
    ]
    for call in calls:
        program += [(jump_if_equal, 0, 1, call), (answer, 0, 0, pretend)]
    program.append((answer, 0, 0, allow))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def read_file(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def _number(text: bytes, key: bytes) -> int:
    # From the right, because a process chooses the name in the first line of its status.
    _, found, rest = text.rpartition(key)
    digits = rest.split(None, 1)[0] if found else b""
    return int(digits) if digits.isdigit() else 0
