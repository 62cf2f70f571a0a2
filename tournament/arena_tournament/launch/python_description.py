"""Asks a Python interpreter where it is installed, and what is installed in it."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena_server.causes import Cause
from arena_server.player import CannotStartError
from arena_tournament.launch.machine import raise_if_shortage
from arena_tournament.launch.shims import shim_environment

_MODULE_SUFFIXES = (".py", ".so", ".pyd")
_PATIENCE_SECONDS = 120
# It starts without `site`, to tell the standard library from what is installed. An editable install
# adds a folder to the path, or a finder that is asked for its packages. Every worker waits for
# this, so it does without importlib.metadata, which is slow to load.
_DESCRIBE = """
import glob, json, os, site, sys
standard = list(sys.path)
site.main()
from importlib.util import find_spec
def read(*path):
    try:
        with open(os.path.join(*path), errors="replace") as file:
            return file.read()
    except OSError:
        return ""
sites = site.getsitepackages()
edited = []
for folder in sites:
    for about in glob.glob(os.path.join(glob.escape(folder), "*.dist-info")):
        if '"editable":true' in read(about, "direct_url.json").replace(" ", ""):
            names = read(about, "top_level.txt") or os.path.basename(about).split("-")[0]
            for found in filter(None, map(find_spec, filter(str.isidentifier, names.split()))):
                edited += found.submodule_search_locations or [found.origin]
added = [path for path in sys.path if path not in standard + sites]
places = [sys.prefix, sys.base_prefix], sites, sorted(filter(None, edited)), added
print("\\n" + json.dumps([sys.executable, [sys.implementation.name, *sys.version_info], *places]))
"""


class Description(NamedTuple):
    executable: str
    version: list[object]
    prefixes: list[Path]
    #: Its site-packages folders.
    sites: list[Path]
    #: The packages and modules that its editable installs declare.
    edited: list[Path]
    #: What its .pth files add to the path.
    added: list[Path]


def describe(python: str) -> Description:
    """Runs the interpreter, and so its packages' .pth files, unconfined.

    Raises `CannotStartError`, or `subprocess.TimeoutExpired`.
    """
    try:
        done = subprocess.run(
            [python, "-I", "-B", "-S", "-c", _DESCRIBE],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env=shim_environment(),
            timeout=_PATIENCE_SECONDS,
        )
    except OSError as error:
        raise_if_shortage(error)
        raise _does_not_run(python, error.strerror or str(error)) from error
    with suppress(ValueError, IndexError, TypeError):
        executable, version, *places = json.loads(done.stdout.splitlines()[-1])
        paths = [[_straightened(Path(path)) for path in paths] for paths in places]
        program = Path(executable)
        return Description(str(_straightened(program.parent) / program.name), version, *paths)
    said = " ".join(done.stderr.split())[-500:]
    raise _does_not_run(python, said or f"it exited with status {done.returncode} and no answer")


def _does_not_run(python: str, why: str) -> CannotStartError:
    return CannotStartError(f"its interpreter {python} does not run: {why}", Cause.NOT_RUNNABLE)


def _straightened(path: Path) -> Path:
    """Takes `..` out of a path, since a sandbox lacks the folder that it climbs out of."""
    return path.resolve() if ".." in path.parts else path


def holds_any(folder: Path, paths: Sequence[Path]) -> bool:
    real = os.path.realpath(folder)
    return any(path.is_relative_to(real) for path in paths)


def importable(folder: Path, private: Sequence[Path]) -> Iterator[Path]:
    """Yields the modules and packages of a project, whose notes and outputs are no bot's."""
    # Where the league itself lies, a plain folder of scripts is likely to be its entries.
    patterns = ("__init__.py",) if holds_any(folder, private) else ("*.py", "*/__init__.py")
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            is_package = path.name.isidentifier() and any(any(path.glob(p)) for p in patterns)
            if is_package or path.suffix in _MODULE_SUFFIXES:
                yield path
