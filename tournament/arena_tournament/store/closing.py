"""Ends a writer's connection so that the file alone holds every match, whoever is reading it."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from arena_tournament.store.database import connect, fresh_draft, remove_companions
from arena_tournament.store.place import Place
from arena_tournament.text.terminal import notify

_PATIENCE_MILLISECONDS = 200


def close_whole(connection: sqlite3.Connection, file: Path, place: Place) -> None:
    """Moves the write-ahead log into the file, and closes the connection."""
    with closing(connection):
        try:
            connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_MILLISECONDS}")
            # This works on open files, so it is right wherever they are. What follows goes by
            # path. Closing is safe too: SQLite removes no log of a file that has moved.
            _, logged, copied = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if place.change():
                return
            if copied == logged >= 0:
                # Out of this mode, the file opens on a read-only disk. A reader may prevent the
                # change, which does no harm.
                with suppress(sqlite3.Error):
                    connection.execute("PRAGMA busy_timeout = 0")
                    connection.execute("PRAGMA journal_mode = DELETE")
            else:
                _replace_by_copy(connection, file, place)
        except (sqlite3.Error, OSError) as error:
            if not place.change():
                notify(
                    f"warning: the latest matches stay in {file.name}-wal ({error}). Keep that "
                    f"file with {file}, and in any copy of it."
                )


def _replace_by_copy(connection: sqlite3.Connection, file: Path, place: Place) -> None:
    """Leaves the old file to the reader whose state it holds, and puts a whole one in its place.

    The copy is page for page, so the old log still fits it if a kill leaves that behind.
    """
    draft = fresh_draft(file)
    try:
        with closing(connect(draft, "mode=rwc")) as copy:
            shutil.copymode(file, draft)
            connection.backup(copy)
            if place.change():
                return
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.execute("PRAGMA journal_mode = MEMORY")
            # New readers wait until the old log has gone.
            copy.execute("BEGIN EXCLUSIVE")
            draft.replace(file)
            remove_companions(file)
    except BaseException:
        if not place.change():
            fresh_draft(file)
        raise
