"""Opens the SQLite file, whatever its format and however its last writer ended."""

import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.store import format_1, killed
from arena_tournament.store.failures import DamagedStoreError, explained, name_of
from arena_tournament.store.lock import is_running
from arena_tournament.store.place import is_at
from arena_tournament.store.schema import APPLICATION_ID, FORMAT, TABLES

_PATIENCE = 30
_NEEDS_REPAIR = ("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PROTOCOL")


class NoResultsError(InputError):
    """The folder holds no league yet."""


def connect(file: Path, options: str = "mode=rw") -> sqlite3.Connection:
    # Always as an address, since SQLite would take a path that starts with "file:" for one.
    address = f"{file.resolve().as_uri()}?{options}"
    return sqlite3.connect(address, uri=True, isolation_level=None, timeout=_PATIENCE)


def open_for_reading(folder: Path, untouched: bool = False) -> sqlite3.Connection:
    """Opens one consistent state of the store, in the terms of the current format."""
    file = folder / RESULTS_FILE
    while True:
        if not file.is_file():
            problem = "holds no results" if folder.is_dir() else "is not a folder of results"
            raise NoResultsError(f"{folder} {problem}; `tournament run` makes them")
        # A writer that closes may replace the file, and the old one is not whole without its log.
        status = file.stat()
        try:
            with explained(folder):
                connection = _read(file, not untouched and os.access(folder, os.W_OK))
        except ArenaError:
            if is_at(file, status):
                raise
            continue
        if is_at(file, status):
            return connection
        connection.close()


def _read(file: Path, may_write: bool) -> sqlite3.Connection:
    if not may_write and not is_running(file.parent) and (connection := _read_untouched(file)):
        return connection
    try:
        return _begin_reading(file)
    except sqlite3.OperationalError as error:
        if name_of(error) != "SQLITE_READONLY_ROLLBACK":
            raise
    # A writer was killed in a change of journal mode, which only a writer can take back.
    _execute_as_writer(file, "PRAGMA user_version")
    return _begin_reading(file)


def _read_untouched(file: Path) -> sqlite3.Connection | None:
    """Reads the file in place if that needs no write, else a copy. None means that a run began."""
    # On such a log, SQLite would try for ten seconds before it gave up.
    if not killed.log_ends_after_header(file):
        try:
            return _begin_reading(file, "&readonly_shm=1")
        except sqlite3.OperationalError as error:
            if not name_of(error).startswith(_NEEDS_REPAIR):
                raise
    with killed.private_copy(file) as copy:
        if copy is None:
            return None
        # This leaves one file that needs no other, so the connection can outlive its folder.
        _execute_as_writer(copy, "PRAGMA journal_mode = DELETE")
        return _begin_reading(copy, named=file)


def _execute_as_writer(file: Path, statement: str) -> None:
    with closing(connect(file)) as connection:
        connection.execute(statement)


def _begin_reading(file: Path, options: str = "", named: Path | None = None) -> sqlite3.Connection:
    connection = connect(file, f"mode=ro{options}")
    try:
        connection.execute("PRAGMA temp_store = MEMORY")
        # Before the format is read, or a writer could migrate the file in between.
        connection.execute("BEGIN")
        if _format_of(connection, named or file) == 1:
            format_1.show_as_current(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def open_for_writing(folder: Path) -> sqlite3.Connection:
    """Creates the file; or checks all of it through a read-only connection, and migrates it."""
    file = folder / RESULTS_FILE
    with explained(folder), ExitStack() as on_failure:
        if file.is_dir():
            raise InputError(f"{file} is a folder; move it away, or choose another --out")
        if file.exists():
            with closing(open_for_reading(folder)) as reader:
                verdict = reader.execute("PRAGMA main.quick_check(1)").fetchone()[0]
            if verdict != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
            fresh_draft(file)
        else:
            _create(file)
        connection = connect(file)
        on_failure.callback(connection.close)
        if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            # A kill may have left the index of an earlier log, which an old reader keeps alive.
            _remove(Path(f"{file.resolve()}-shm"))
        # The log lets readers in during a run. NORMAL may lose the last blocks in a power cut, but
        # never damages the file, and lost blocks are played again.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA temp_store = MEMORY")
        if _format_of(connection, file) == 1:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                format_1.migrate(connection)
        on_failure.pop_all()
    return connection


def _create(file: Path) -> None:
    # Made aside and renamed, so that a kill never leaves a file without its schema.
    draft = fresh_draft(file)
    marks = f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {FORMAT}"
    with closing(connect(draft, "mode=rwc")) as connection:
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.executescript(";".join(("BEGIN", *marks, *TABLES.values(), "COMMIT")))
    # SQLite would apply the log of a deleted file to this one.
    remove_companions(file)
    draft.rename(file)


def fresh_draft(file: Path) -> Path:
    """Returns the path at which the file's replacement is made, cleared of any earlier attempt."""
    draft = file.with_suffix(".new")
    remove_companions(draft)
    _remove(draft)
    return draft


def remove_companions(file: Path) -> None:
    """Removes the file's log, the log's index and its journal."""
    for suffix in ("-wal", "-shm", "-journal"):
        _remove(Path(f"{file}{suffix}"))


def _remove(file: Path) -> None:
    if file.exists():
        file.unlink()


def _format_of(connection: sqlite3.Connection, file: Path) -> int:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise DamagedStoreError(f"{file} is damaged, or is not a league's; it was left as it is")
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise ArenaError(
            f"{file} has format {found}, and this version reads up to format {FORMAT}: "
            "upgrade tabletop-arena to open it"
        )
    return found
