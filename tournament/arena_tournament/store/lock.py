"""One run at a time in a results folder. The system lets go of the lock however the run ends."""

import fcntl
import time
from pathlib import Path
from typing import IO

from arena_tournament.model.errors import ArenaError

LOCK_FILE = "run.lock"
_ATTEMPTS = 10


def lock_for_run(folder: Path) -> IO[bytes]:
    """Holds the lock until the returned file is closed."""
    file = (folder / LOCK_FILE).open("ab")
    # A reader that asks whether a run is alive holds the lock for an instant.
    for _ in range(_ATTEMPTS):
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.05)
        else:
            return file
    file.close()
    raise ArenaError(f"another run is using {folder}; wait for it, or choose another --out")


def is_running(folder: Path) -> bool:
    try:
        with (folder / LOCK_FILE).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        return False
    return False
