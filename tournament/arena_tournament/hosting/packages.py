"""What a granted interpreter can import."""

import hashlib
import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from arena_server.player import CannotStartError
from arena_tournament.hosting.file_digests import digest_of
from arena_tournament.launch.python_description import describe, importable
from arena_tournament.launch.runtime import sdk_packages
from arena_tournament.model.errors import ArenaError


def digest_of_packages(python: Path, private: Sequence[Path]) -> str:
    """Digests an interpreter's version, and the files of all that is installed in it."""
    try:
        described = describe(str(python))
    except subprocess.TimeoutExpired:
        raise ArenaError(f"the interpreter {python} does not list its packages") from None
    except CannotStartError:
        # It may run on a cluster's nodes alone. Otherwise its bot's trial says what is wrong.
        return "does not run"
    roots = [*described.sites, *described.edited]
    for folder in described.added:
        roots += importable(folder, private) if folder.is_dir() else [folder]
    # A bot gets our own SDK, whatever its interpreter has.
    supplied = [*sdk_packages(), Path(__file__).parents[1]]
    digests = [
        (root.name, digest_of(root, [*private, *supplied]))
        for root in roots
        if os.path.exists(root)
    ]
    return hashlib.sha256(json.dumps([described.version, digests]).encode()).hexdigest()
