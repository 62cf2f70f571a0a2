"""What a granted interpreter can import."""

import hashlib
import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from arena_tournament.hosting.file_digests import digest_of
from arena_tournament.launch.machine import raise_if_shortage
from arena_tournament.launch.runtime import sdk_packages
from arena_tournament.model.errors import ArenaError

_MODULE_SUFFIXES = (".py", ".so", ".pyd")
_PATIENCE_SECONDS = 120
# It starts without `site`, to tell the standard library from what is installed. An editable install
# adds a folder to the path, or a finder that is asked for its packages.
_DESCRIBE = """
import json, site, sys
standard = list(sys.path)
site.main()
from importlib import metadata, util
sites = site.getsitepackages()
edited = []
for package in metadata.distributions():
    if '"editable": true' in (package.read_text("direct_url.json") or ""):
        names = package.read_text("top_level.txt") or package.metadata["Name"].replace("-", "_")
        for found in filter(None, map(util.find_spec, filter(str.isidentifier, names.split()))):
            edited += found.submodule_search_locations or [found.origin]
added = [path for path in sys.path if path not in standard + sites]
version = [sys.implementation.name, *sys.version_info]
print("\\n" + json.dumps([version, sites + sorted(filter(None, edited)), added]))
"""


def digest_of_packages(python: Path, private: Sequence[Path]) -> str:
    """Digests an interpreter's version, and the files of all that is installed in it."""
    try:
        described = subprocess.run(
            [python, "-I", "-B", "-S", "-c", _DESCRIBE],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={"PATH": os.environ.get("PATH", os.defpath), "HOME": os.environ.get("HOME", "/")},
            check=True,
            timeout=_PATIENCE_SECONDS,
        )
        version, installed, added = json.loads(described.stdout.splitlines()[-1])
    except subprocess.TimeoutExpired:
        raise ArenaError(f"the interpreter {python} does not list its packages") from None
    except (OSError, subprocess.CalledProcessError, ValueError, IndexError) as error:
        if isinstance(error, OSError):
            raise_if_shortage(error)
        # It may run on a cluster's nodes alone. Otherwise its bot's trial says what is wrong.
        return "does not run"
    roots = [*map(Path, installed)]
    for folder in map(Path, added):
        roots += _importable(folder, private) if folder.is_dir() else [folder]
    # A bot gets our own SDK, whatever its interpreter has.
    supplied = [*sdk_packages(), Path(__file__).parents[1]]
    digests = [
        (root.name, digest_of(root, [*private, *supplied]))
        for root in roots
        if os.path.exists(root)
    ]
    return hashlib.sha256(json.dumps([version, digests]).encode()).hexdigest()


def _importable(folder: Path, private: Sequence[Path]) -> Iterator[Path]:
    """Yields the modules and packages of a project, whose notes and outputs are no bot's."""
    # Where the league itself lies, a plain folder of scripts is likely to be its entries.
    holds_league = any(path.is_relative_to(os.path.realpath(folder)) for path in private)
    patterns = ("__init__.py",) if holds_league else ("*.py", "*/__init__.py")
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            is_package = path.name.isidentifier() and any(any(path.glob(p)) for p in patterns)
            if is_package or path.suffix in _MODULE_SUFFIXES:
                yield path
