"""Chooses where temporary files go: TMPDIR if it will do, or else the next usual place."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from arena_tournament.launch.machine import MachineError, machine_failures, raise_if_shortage
from arena_tournament.text.terminal import notify

_VARIABLES = ("TMPDIR", "TEMP", "TMP")
_USUAL_PLACES = ("/tmp", "/var/tmp", "~/.cache", "/dev/shm")
# Ray puts sockets deep inside its folder, and a socket's path is limited to about 100 bytes.
_LONGEST_SOCKET_ROOT = 18
# Each gRPC library reads other characters of an address in its own way, and `:` splits PYTHONPATH.
_PLAIN_PATH = re.compile(r"[A-Za-z0-9_./-]+")
_LEAST_BYTES, _AMPLE_BYTES = 2**20, 64 * 2**20


def files_root() -> Path:
    """Returns the folder under which bots' files go: if possible, one where programs can run."""
    root = _choose("bots' files", problem_of, _drawback)
    if (asked := os.environ.get("TMPDIR")) and root != (place := _real(asked)):
        _warn_once(f"TMPDIR ({asked}) {problem_of(place) or _drawback(place)}, so {root} is used")
    return root


def socket_root() -> Path:
    """Returns the folder under which sockets go. Its path is short, and needs no quoting."""
    return _choose("sockets", lambda place: _path_problem(place) or problem_of(place), _scarcity)


@contextmanager
def temporary_folder(prefix: str = "arena-") -> Iterator[Path]:
    """Lends an empty folder. If it fills up meanwhile, the error names it."""
    root = files_root()
    with (
        machine_failures(root),
        tempfile.TemporaryDirectory(prefix=prefix, dir=root, ignore_cleanup_errors=True) as folder,
    ):
        yield Path(folder)


def problem_of(folder: Path) -> str | None:
    """Says why nothing can be kept in a folder, if that is so."""
    try:
        if shutil.disk_usage(folder).free < _LEAST_BYTES:
            return "is full"
        # Only writing shows a quota, or that the inodes have run out.
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"?")
    except FileNotFoundError:
        return "does not exist"
    except OSError as error:
        raise_if_shortage(error)
        return f"cannot be written ({error.strerror})"
    return None


def forbids_programs(folder: Path) -> bool:
    return bool(os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0))


def _choose(
    purpose: str, problem: Callable[[Path], str | None], drawback: Callable[[Path], str | None]
) -> Path:
    """Returns the first place without a problem, and if possible without a drawback."""
    usable, problems = [], []
    written = [*filter(None, map(os.environ.get, _VARIABLES)), *_USUAL_PLACES]
    for place in dict.fromkeys(map(_real, written)):
        if found := problem(place):
            problems.append(f"{place} {found}")
        elif drawback(place):
            usable.append(place)
        else:
            return place
    if not usable:
        raise MachineError(
            f"no temporary folder can hold {purpose}: {'; '.join(problems)}. "
            "Set TMPDIR to one that can"
        )
    return usable[0]


def _real(written: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(written)))


def _drawback(place: Path) -> str | None:
    return "is mounted noexec" if forbids_programs(place) else _scarcity(place)


def _scarcity(place: Path) -> str | None:
    return "is nearly full" if shutil.disk_usage(place).free < _AMPLE_BYTES else None


def _path_problem(place: Path) -> str | None:
    if not _PLAIN_PATH.fullmatch(str(place)):
        return "has characters other than ASCII letters, digits and _./-"
    if len(str(place)) > _LONGEST_SOCKET_ROOT:
        return f"has a path of over {_LONGEST_SOCKET_ROOT} characters"
    return None


@cache
def _warn_once(text: str) -> None:
    notify(f"warning: {text}.")
