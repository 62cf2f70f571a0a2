"""Confinement by bubblewrap: an allow-list of read-only paths, and nothing else."""

import errno
import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from arena_tournament.launch.linux import is_linux
from arena_tournament.launch.machine import raise_if_shortage

_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32")
_SYSTEM_SETTINGS = (
    "alternatives",
    "ld.so.*",
    "localtime",
    "java*",
    "crypto-policies",
    "mono",
    "perl",
    "php",
    "R",
    "ssl/openssl.cnf",
)
_NETWORK_SETTINGS = (
    "resolv.conf",
    "hosts",
    "nsswitch.conf",
    "services",
    "ssl/certs",
    "pki/ca-trust",
    "pki/tls/certs",
)
_NOBODY = "65534"


@cache
def sandbox_problem() -> str | None:
    """Why bots cannot be confined on this machine; None if they can."""
    if not is_linux():
        return "the sandbox needs Linux"
    if shutil.which("bwrap") is None:
        return "bubblewrap is not installed"
    command = [*bubblewrap(readable=(), hidden=(), scratch_bytes=2**20), "true"]
    failure = _failure_of(command)
    return None if failure is None else f"bubblewrap does not work here ({failure})"


def missing_cap() -> str | None:
    """Names the cap that a working sandbox cannot hold on this machine, if there is one."""
    if not _can_cap_scratch():
        return "scratch space (/tmp and /dev/shm) has no cap, which needs bubblewrap 0.7 or later"
    if not _can_forbid_namespaces():
        return (
            "a hostile program can mount scratch space beyond the cap, since this bubblewrap "
            "cannot forbid it namespaces (0.8 or later usually can)"
        )
    return None


def _failure_of(command: list[str]) -> str | None:
    """Returns what a probe says if it fails. A shortage must not pass for a lack of the sandbox."""
    try:
        probe = subprocess.run(command, capture_output=True, text=True, env={"PATH": os.defpath})
    except OSError as error:
        raise_if_shortage(error)
        return str(error)
    for number in (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM):
        if probe.returncode and os.strerror(number) in probe.stderr:
            raise_if_shortage(OSError(number, probe.stderr))
    return probe.stderr.strip() if probe.returncode else None


def bubblewrap(
    *,
    readable: Iterable[Path],
    hidden: Iterable[Path],
    scratch_bytes: int,
    network: bool = False,
    extra: Iterable[str] = (),
    replaced: Mapping[Path, Path] | None = None,
) -> list[str]:
    """The start of a command that sees the system and `readable`, each at its own path.

    `hidden` folders stay empty even if they lie inside those. `extra` are further options.
    Wherever a real path in `replaced` would be seen, the file or folder that it maps to is instead.
    """
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    command += ["--die-with-parent", "--cap-drop", "ALL", "--uid", _NOBODY, "--gid", _NOBODY]
    command += ["--hostname", "arena", "--proc", "/proc", "--dev", "/dev"]
    if _can_forbid_namespaces():
        command.append("--disable-userns")
    if network:
        command.append("--share-net")
    for scratch in ("/tmp", "/dev/shm"):
        command += scratch_space(scratch, scratch_bytes)

    shown = {*readable, *_settings(_SYSTEM_SETTINGS)}
    if network:
        shown.update(_settings(_NETWORK_SETTINGS))
    for name in _SYSTEM:
        if (path := Path("/", name)).is_symlink():
            command += ["--symlink", os.readlink(path), str(path)]
            shown = {p.resolve() if p.is_relative_to(path) else p for p in shown}
        elif path.exists():
            shown.add(path)
    # As text, because a league hides a folder for each of its bots and this runs at each launch.
    private = [os.path.join(folder, "") for folder in hidden]
    masks = {
        place / folder.removeprefix(real)
        for place in shown
        for real in [os.path.join(os.path.realpath(place), "")]
        for folder in private
        if folder.startswith(real) and os.path.isdir(folder)
    }
    # Outer paths come first, so that what is shown inside a hidden folder lies on top of its mask.
    bound: list[Path] = []
    for path in sorted(shown | masks, key=lambda path: (len(path.parts), path)):
        enclosing = next((outer for outer in reversed(bound) if path.is_relative_to(outer)), None)
        if path in masks:
            command += ["--tmpfs", str(path)]
        elif enclosing is None or enclosing in masks:
            command += ["--ro-bind", str(path), str(path)]
        else:
            continue
        bound.append(path)
    for real, replacement in (replaced or {}).items():
        for path in _appearances(real, bound, masks):
            command += ["--ro-bind", str(replacement), str(path)]
    command += extra
    for path in (*sorted(masks), Path("/dev"), Path("/")):
        command += ["--remount-ro", str(path)]
    return [*command, "--"]


def is_shown(path: Path, readable: Iterable[Path]) -> bool:
    """Says whether a path lies within the system or `readable`."""
    system = [*(Path("/", name) for name in _SYSTEM), *_settings(_SYSTEM_SETTINGS)]
    return any(map(Path(os.path.normpath(path)).is_relative_to, (*system, *readable)))


def scratch_space(place: str, most_bytes: int) -> list[str]:
    """The options for an empty folder in memory, capped if this bubblewrap can do that."""
    cap = ["--size", str(most_bytes)] if _can_cap_scratch() else []
    return [*cap, "--tmpfs", place]


def _appearances(real: Path, bound: list[Path], masks: set[Path]) -> set[Path]:
    """Returns the paths in the sandbox at which a file can be seen. Links can make them several."""
    paths = set()
    for place in bound:
        if place not in masks and real.is_relative_to(source := os.path.realpath(place)):
            path = place / real.relative_to(source)
            if next(outer for outer in reversed(bound) if path.is_relative_to(outer)) == place:
                paths.add(path)
    return paths


@cache
def _settings(patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in Path("/etc").glob(pattern) if path.exists()]


def _can_cap_scratch() -> bool:
    return _accepts("--size", "4096", "--tmpfs", "/dev")


def _can_forbid_namespaces() -> bool:
    return _accepts("--disable-userns")


@cache
def _accepts(*options: str) -> bool:
    """Tries some options. A version number would not tell of a kernel that refuses them."""
    start = [shutil.which("bwrap") or "bwrap", "--unshare-user", "--ro-bind", "/", "/"]
    return _failure_of([*start, *options, "true"]) is None
