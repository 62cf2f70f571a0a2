"""SQLite's errors as sentences that name their cause."""

import os
import shutil
import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena_tournament.model.errors import ArenaError
from arena_tournament.model.folder import RESULTS_FILE

_OF_THE_MACHINE = (
    *("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM"),
    *("SQLITE_NOMEM", "SQLITE_PROTOCOL", "SQLITE_NOLFS"),
)
#: How SQLite refuses a statement that is newer than itself.
_NOT_UNDERSTOOD = ("syntax error", "no such function", "unrecognized token")
_OLDEST_SQLITE = "3.34"
_LEAST_ROOM = 2**20


class DamagedStoreError(ArenaError):
    pass


@contextmanager
def explained(folder: Path, file_name: str = RESULTS_FILE) -> Iterator[None]:
    """Turns the errors of the machine or of a damaged file into sentences."""
    file = folder / file_name
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        # These are the caller's mistakes, and say nothing of the file.
        raise
    except sqlite3.Error as error:
        name = name_of(error)
        if name.startswith(_OF_THE_MACHINE):
            raise ArenaError(f"cannot use {file}: {_cause(file, error)}") from error
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise ArenaError(
                f"{file} is locked by another program, such as an export that is waiting for its "
                "pager; end that, and run the same command again"
            ) from error
        if name == "SQLITE_ERROR" and any(sign in str(error) for sign in _NOT_UNDERSTOOD):
            raise ArenaError(
                f"cannot use {file}: this Python has SQLite {sqlite3.sqlite_version}, which "
                f"refused a statement ({error}). SQLite {_OLDEST_SQLITE} or later is needed"
            ) from error
        raise DamagedStoreError(f"{file} is damaged ({error}); it was left as it is") from error
    except (zlib.error, struct.error, ValueError, KeyError, IndexError, TypeError) as error:
        raise DamagedStoreError(f"{file} is damaged ({error!r}); it was left as it is") from error


def name_of(error: sqlite3.Error) -> str:
    # An error that Python's own module raises has none.
    return getattr(error, "sqlite_errorname", "")


def _cause(file: Path, error: sqlite3.Error) -> str:
    """Looks for what stands in the way, since SQLite does not pass on the system's error."""
    name, folder = name_of(error), file.parent
    if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
        parts = [path for path in folder.glob(f"{file.name}*") if path.exists()]
        for path in parts:
            if path.is_dir():
                return f"{path.name} is a folder"
            if not os.access(path, os.R_OK):
                return f"this user may not read {path.name}"
        for path in (folder, *parts):
            if path.exists() and not os.access(path, os.W_OK):
                return f"{path} is read-only for this user"
    if name == "SQLITE_FULL" or (name != "SQLITE_NOMEM" and _has_no_room(folder)):
        return (
            "the disk is full. Make room and run the same command again: what was stored is safe."
        )
    if name in ("SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"):
        return (
            "the system refused a write, as it does at a quota, at a limit on a file's size or on "
            "a failing disk. Mend that and run the same command again."
        )
    return f"{error} ({name})"


def _has_no_room(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < _LEAST_ROOM
    return False
