"""Finds the program behind a version manager's shim, which cannot run in a sandbox itself."""

import os
import re
import subprocess
from functools import cache
from pathlib import Path

from arena_server.causes import Cause
from arena_server.player import CannotStartError
from arena_tournament.launch.machine import raise_if_shortage

#: The last line of a shim of pyenv, of rbenv and its other relatives, or of asdf.
_HANDS_OVER = re.compile(r'^exec "?([^"\n]+?)"? exec ', re.MULTILINE)
_SHIM_BYTES = 4096
_CHOOSES_VERSION = re.compile(r"PATH|HOME|[A-Z]+ENV_(ROOT|VERSION|DIR)|(ASDF|MISE)_\w+")


def shim_environment() -> dict[str, str]:
    """The part of our environment by which a version manager chooses a version."""
    kept = {name: value for name, value in os.environ.items() if _CHOOSES_VERSION.fullmatch(name)}
    return {"PATH": os.defpath, "HOME": "/", **kept}


@cache
def behind_shim(program: Path) -> Path:
    """Returns what a shim runs in our own folder, and any other program as it is.

    It runs the shim's manager unconfined, so `program` must be from our own PATH.
    """
    if program.parent.name != "shims":
        return program
    try:
        with program.open(errors="replace") as file:
            found = _HANDS_OVER.search(file.read(_SHIM_BYTES))
        if not found:
            return program
        root = {f"{Path(found[1]).name.upper()}_ROOT": str(program.parents[1])}
        asked = subprocess.run(
            [found[1], "which", program.name],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env=shim_environment() | root,
        )
    except OSError as error:
        raise_if_shortage(error)
        raise _leads_nowhere(program, str(error)) from error
    if asked.returncode or not os.path.isfile(real := asked.stdout.strip()):
        raise _leads_nowhere(program, " ".join((asked.stderr or asked.stdout).split())[:300])
    return Path(real)


def _leads_nowhere(shim: Path, why: str) -> CannotStartError:
    message = f"{shim} is a version manager's shim that leads to no program: {why}"
    return CannotStartError(message, Cause.NOT_RUNNABLE)
