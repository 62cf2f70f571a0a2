"""Confinement by bubblewrap: an allow-list of read-only paths, and nothing else."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from arena_tournament.launch.linux import is_linux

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
    probe = subprocess.run(command, capture_output=True, text=True, env={"PATH": os.defpath})
    if probe.returncode:
        return f"bubblewrap does not work here ({probe.stderr.strip()})"
    return None


def bubblewrap(
    *,
    readable: Iterable[Path],
    hidden: Iterable[Path],
    scratch_bytes: int,
    network: bool = False,
    extra: Iterable[str] = (),
) -> list[str]:
    """The start of a command that sees the system and `readable`, each at its own path.

    `hidden` folders stay empty even if they lie inside those. `extra` are further options.
    """
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    command += ["--die-with-parent", "--cap-drop", "ALL", "--uid", _NOBODY, "--gid", _NOBODY]
    command += ["--hostname", "arena", "--proc", "/proc", "--dev", "/dev"]
    if _can_forbid_namespaces():
        command.append("--disable-userns")
    if network:
        command.append("--share-net")
    for scratch in ("/tmp", "/dev/shm"):
        command += ["--size", str(scratch_bytes), "--tmpfs", scratch]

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
    command += extra
    for path in (*sorted(masks), Path("/dev"), Path("/")):
        command += ["--remount-ro", str(path)]
    return [*command, "--"]


@cache
def _settings(patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in Path("/etc").glob(pattern) if path.exists()]


@cache
def _can_forbid_namespaces() -> bool:
    """Says whether bubblewrap can keep a bot from making namespaces.

    Inside a namespace of its own, a bot could mount scratch space without a cap.
    """
    command = ["bwrap", "--unshare-user", "--disable-userns", "--ro-bind", "/", "/", "true"]
    return subprocess.run(command, capture_output=True).returncode == 0
