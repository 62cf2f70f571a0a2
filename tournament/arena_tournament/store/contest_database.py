"""The file of a contest's teams and submissions, which any number of commands may write to.

It stands beside the results, because those have one writer at a time, and are passed on to people
who must not have the roster.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.store.database import connect
from arena_tournament.store.failures import DamagedStoreError, explained
from arena_tournament.store.schema import APPLICATION_ID, FORMAT

CONTEST_FOLDER = "contest"
CONTEST_FILE = f"{CONTEST_FOLDER}/contest.sqlite"

_COLUMNS = {
    "facts": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "teams": """
        id INTEGER PRIMARY KEY, name TEXT NOT NULL,
        columns TEXT, roster_row INTEGER, -- both NULL for a team that is not in the roster
        withdrawn TEXT, token_hash TEXT UNIQUE,
        -- The submission that it went back to, which plays until one after `chosen_at` is accepted.
        chosen INTEGER, chosen_at INTEGER""",
    # Every name that a team has had.
    "names": "folded TEXT PRIMARY KEY, name TEXT NOT NULL, team INTEGER NOT NULL",
    "sessions": "cookie_hash TEXT PRIMARY KEY, token_hash TEXT NOT NULL, ends REAL NOT NULL",
    "challenges": """
        id INTEGER PRIMARY KEY AUTOINCREMENT, team INTEGER NOT NULL, board TEXT NOT NULL,
        opponent TEXT NOT NULL, asked TEXT NOT NULL, status TEXT NOT NULL DEFAULT 'waiting',
        reason TEXT NOT NULL DEFAULT '', matches TEXT NOT NULL DEFAULT '[]'""",
    "submissions": """
        id INTEGER PRIMARY KEY AUTOINCREMENT, team INTEGER NOT NULL, file TEXT NOT NULL,
        received TEXT NOT NULL, digest TEXT NOT NULL, uploaded INTEGER NOT NULL,
        status TEXT NOT NULL, reason TEXT NOT NULL DEFAULT '', log TEXT NOT NULL DEFAULT '',
        assumed TEXT NOT NULL DEFAULT '[]', version INTEGER, contents TEXT, snapshot TEXT,
        trials TEXT NOT NULL DEFAULT '{}',
        -- How often it could not be judged, and the Unix time of its next try.
        postponed INTEGER NOT NULL DEFAULT 0, due REAL NOT NULL DEFAULT 0""",
}
#: Each open page of a team asks for its own rows all the time, and the ladder for those that wait.
_INDEXES = {
    "submissions_of_team": "submissions (team, status)",
    "submissions_by_status": "submissions (status)",
    "challenges_of_team": "challenges (team)",
    "challenges_by_status": "challenges (status)",
}


def has_contest(folder: Path) -> bool:
    return (folder / CONTEST_FILE).exists()


class ContestDatabase:
    """A results folder's contest. Each use has its own connection, so any thread may use it."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self._file = folder, folder / CONTEST_FILE
        if create:
            self._create()
        elif not has_contest(folder):
            raise InputError(f"{folder} holds no contest: no team has been entered in it")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Gives one consistent state."""
        with self._transaction("BEGIN") as database:
            yield database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Makes all the changes or none. They are on the disk when it ends."""
        with self._transaction("BEGIN IMMEDIATE") as database:
            yield database

    def remember(self, name: str, value: str) -> None:
        """Keeps a fact for other commands, such as the site's address."""
        with self.writing() as database:
            database.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    def recall(self, name: str) -> str | None:
        with self.reading() as database:
            row = database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row[0] if row else None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with explained(self.folder, CONTEST_FILE), closing(connect(self._file)) as database:
            # A commit is the removal of the journal, which only EXTRA waits for.
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute(begin)
            self._check_format(database)
            with database:
                yield database

    def _check_format(self, database: sqlite3.Connection) -> None:
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            if _is_empty(database):
                raise InputError(f"{self.folder} holds no contest yet")
            raise DamagedStoreError(f"{self._file} is not a contest's; it was left as it is")
        if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise ArenaError(
                f"{self._file} has format {found}, and this version reads up to format {FORMAT}: "
                "upgrade tabletop-arena to open it"
            )

    def _create(self) -> None:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write to {self.folder}: {error.strerror}") from error
        with (
            explained(self.folder, CONTEST_FILE),
            closing(connect(self._file, "mode=rwc")) as database,
            database,
        ):
            if not _is_empty(database):
                return
            database.execute("BEGIN IMMEDIATE")
            # Another command may have made the tables meanwhile.
            if _is_empty(database):
                database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
                for name, columns in _COLUMNS.items():
                    database.execute(f"CREATE TABLE {name} ({columns})")
                for name, columns in _INDEXES.items():
                    database.execute(f"CREATE INDEX {name} ON {columns}")


def _is_empty(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM sqlite_master").fetchone() is None
