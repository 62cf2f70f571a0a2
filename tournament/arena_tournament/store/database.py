"""The SQLite file: its schema, its format version, and how it is opened."""

import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.folder import RESULTS_FILE

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"TTAr")

# A table's matches are numbered deal * players + rotation, and a block holds a range of them.
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE plan (json TEXT NOT NULL);
CREATE TABLE conditions (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE);
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, version TEXT NOT NULL, grants TEXT NOT NULL,
    entered TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    UNIQUE (name, version, grants));
CREATE TABLE passed_trials (
    conditions INTEGER NOT NULL, entrant INTEGER NOT NULL, seconds_a_match REAL NOT NULL,
    PRIMARY KEY (conditions, entrant));
CREATE TABLE tables (
    id INTEGER PRIMARY KEY, conditions INTEGER NOT NULL,
    entrants TEXT NOT NULL, -- ids with commas between, in the order of the bots' names
    wanted INTEGER NOT NULL, -- how many of its matches the latest run counts; 0 if it is outdated
    draws INTEGER NOT NULL DEFAULT 0, -- deals drawn so far for a table with a remote bot
    UNIQUE (conditions, entrants));
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY, "table" INTEGER NOT NULL, first INTEGER NOT NULL,
    matches INTEGER NOT NULL, sandboxed INTEGER NOT NULL, ids BLOB NOT NULL, seats BLOB NOT NULL,
    UNIQUE ("table", first));
CREATE TABLE moves (block INTEGER PRIMARY KEY, moves BLOB NOT NULL);
COMMIT;
"""


class NoResultsError(InputError):
    """The folder holds no league yet."""


class DamagedStoreError(ArenaError):
    pass


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns the errors of a full disk or a damaged file into sentences."""
    file = folder / RESULTS_FILE
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise ArenaError(
                f"cannot use {file}: {error}. If the disk is full, make room and run the same "
                "command again: what was stored is safe."
            ) from error
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise ArenaError(f"{file} is locked by another program") from error
        raise DamagedStoreError(f"{file} is damaged ({error}); it was left as it is") from error
    except (zlib.error, struct.error, ValueError, KeyError, IndexError, TypeError) as error:
        raise DamagedStoreError(f"{file} is damaged ({error!r}); it was left as it is") from error


def open_for_reading(folder: Path) -> sqlite3.Connection:
    file = folder / RESULTS_FILE
    if not file.is_file():
        problem = "holds no results" if folder.is_dir() else "is not a folder of results"
        raise NoResultsError(f"{folder} {problem}; `tournament run` makes them")
    with explained(folder):
        connection = sqlite3.connect(
            f"{file.resolve().as_uri()}?mode=ro", uri=True, isolation_level=None, timeout=30
        )
        try:
            _check_format(connection, file)
        except BaseException:
            connection.close()
            raise
    return connection


def open_for_writing(folder: Path) -> sqlite3.Connection:
    """Creates the file, or checks all of it through a read-only connection first."""
    file = folder / RESULTS_FILE
    with explained(folder):
        if file.exists():
            reader = open_for_reading(folder)
            try:
                verdict = reader.execute("PRAGMA quick_check(1)").fetchone()[0]
            finally:
                reader.close()
            if verdict != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        else:
            _create(file)
        connection = sqlite3.connect(file, isolation_level=None, timeout=30)
        # The log lets readers in during a run. NORMAL may lose the last blocks in a power cut, but
        # never damages the file, and lost blocks are played again.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
    return connection


def _create(file: Path) -> None:
    # Made aside and renamed, so that a kill never leaves a file without its schema.
    draft = file.with_suffix(".new")
    draft.unlink(missing_ok=True)
    connection = sqlite3.connect(draft, isolation_level=None)
    try:
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.executescript(_SCHEMA)
    finally:
        connection.close()
    draft.rename(file)


def _check_format(connection: sqlite3.Connection, file: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise DamagedStoreError(f"{file} is damaged, or is not a league's; it was left as it is")
    found = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise ArenaError(
            f"{file} has format {found}, and this version reads up to format {FORMAT}: "
            "upgrade tabletop-arena to open it"
        )
