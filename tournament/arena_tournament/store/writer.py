"""The one writer of a results folder."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from arena_tournament.model.block import PackedBlock
from arena_tournament.model.bot import BotVersion
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.plan import Plan
from arena_tournament.model.table import Table
from arena_tournament.store.database import explained, open_for_writing
from arena_tournament.store.lock import lock_for_run


class StoreWriter:
    """Creates the folder if need be, and holds its lock until closed."""

    def __init__(self, folder: Path, league_name: str) -> None:
        self.folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = lock_for_run(folder)
        except OSError as error:
            raise InputError(f"cannot write results to {folder}: {error.strerror}") from error
        try:
            self._database = open_for_writing(folder)
            with self._transaction() as database:
                if not database.execute("SELECT 1 FROM plan").fetchone():
                    database.execute("INSERT INTO plan VALUES (?)", (Plan(league_name).to_json(),))
        except BaseException:
            self._lock.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        # Without its write-ahead log the store is one file, which opens on a read-only disk. A
        # reader may prevent the change, which does no harm.
        with suppress(sqlite3.Error):
            self._database.execute("PRAGMA busy_timeout = 200")
            self._database.execute("PRAGMA journal_mode = DELETE")
        self._database.close()
        self._lock.close()

    def set_plan(
        self, plan: Plan, tables: Mapping[str, Iterable[Table]]
    ) -> dict[str, dict[Table, int]]:
        """Makes these boards and tables the ones that count. Returns each table's id, by board."""
        table_ids: dict[str, dict[Table, int]] = {}
        with self._transaction() as database:
            database.execute("UPDATE plan SET json = ?", (plan.to_json(),))
            database.execute("UPDATE tables SET wanted = 0 WHERE wanted")
            for board in plan.boards:
                conditions = self._conditions_id(board.conditions)
                ids = {entrant.name: str(self._entrant_id(entrant)) for entrant in board.entrants}
                wanted = board.deals * board.conditions.players
                table_ids[board.name] = {
                    table: database.execute(
                        "INSERT INTO tables (conditions, entrants, wanted) VALUES (?, ?, ?) "
                        "ON CONFLICT (conditions, entrants) DO UPDATE SET wanted = excluded.wanted "
                        "RETURNING id",
                        (conditions, ",".join(map(ids.__getitem__, table)), wanted),
                    ).fetchone()[0]
                    for table in tables[board.name]
                }
        return table_ids

    def add_blocks(self, blocks: Sequence[tuple[int, int, bool, PackedBlock]]) -> None:
        """Stores each (table id, number of its first match, sandboxed, block), or none of them."""
        with self._transaction() as database:
            for table, first, sandboxed, block in blocks:
                row = database.execute(
                    "INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                    (table, first, block.matches, sandboxed, block.ids, block.seats),
                )
                database.execute("INSERT INTO moves VALUES (?, ?)", (row.lastrowid, block.moves))

    def pass_trial(
        self, conditions: Conditions, entrant: BotVersion, seconds_a_match: float
    ) -> None:
        with self._transaction() as database:
            database.execute(
                "INSERT OR REPLACE INTO passed_trials VALUES (?, ?, ?)",
                (self._conditions_id(conditions), self._entrant_id(entrant), seconds_a_match),
            )

    def next_draw(self, table: int) -> int:
        """A number for a fresh deal at this table, never given out before."""
        with self._transaction() as database:
            query = "UPDATE tables SET draws = draws + 1 WHERE id = ? RETURNING draws"
            return int(database.execute(query, (table,)).fetchone()[0])

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with explained(self.folder), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database

    def _conditions_id(self, conditions: Conditions) -> int:
        row = (conditions.to_json(),)
        self._database.execute("INSERT OR IGNORE INTO conditions (json) VALUES (?)", row)
        query = "SELECT id FROM conditions WHERE json = ?"
        return int(self._database.execute(query, row).fetchone()[0])

    def _entrant_id(self, entrant: BotVersion) -> int:
        row = (entrant.name, entrant.version, json.dumps(entrant.grants, sort_keys=True))
        self._database.execute(
            "INSERT OR IGNORE INTO entrants (name, version, grants) VALUES (?, ?, ?)", row
        )
        query = "SELECT id FROM entrants WHERE name = ? AND version = ? AND grants = ?"
        return int(self._database.execute(query, row).fetchone()[0])
