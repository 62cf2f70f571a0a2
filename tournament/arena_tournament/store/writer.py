"""The one writer of a results folder."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.match import PackedBlock
from arena_tournament.model.plan import Plan, PlanKind
from arena_tournament.model.table import Table, TableInRound
from arena_tournament.model.version import BotVersion
from arena_tournament.store.database import explained, open_for_writing
from arena_tournament.store.lock import lock_for_run
from arena_tournament.store.schema import ISO_TIME

#: A bare table is in no round.
AnyTable = TypeVar("AnyTable", Table, TableInRound)


class StoreWriter:
    """A folder's writer. It creates or migrates the store, and holds the lock until closed."""

    def __init__(self, folder: Path, league_name: str, kind: PlanKind = PlanKind.LEAGUE) -> None:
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
                    plan = Plan(league_name, kind=kind)
                    database.execute("INSERT INTO plan VALUES (?)", (plan.to_json(),))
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
        self, plan: Plan, tables: Mapping[str, Iterable[AnyTable]]
    ) -> dict[str, dict[AnyTable, int]]:
        """Makes these boards and tables the ones that count. Returns each table's id, by board."""
        table_ids: dict[str, dict[AnyTable, int]] = {}
        with self._transaction() as database:
            database.execute("UPDATE plan SET json = ?", (plan.to_json(),))
            database.execute("UPDATE tables SET wanted = 0 WHERE wanted")
            for board in plan.boards:
                conditions = self._conditions_id(board.conditions)
                ids = {version.name: str(self._version_id(version)) for version in board.entrants}
                wanted = board.deals * board.conditions.players
                table_ids[board.name] = {}
                for given in tables[board.name]:
                    key: TableInRound = _in_round(given)
                    versions = ",".join(map(ids.__getitem__, key.table))
                    table_ids[board.name][given] = database.execute(
                        "INSERT INTO tables (conditions, versions, series, round, wanted) "
                        "VALUES (?, ?, ?, ?, ?) ON CONFLICT (conditions, versions, series, round) "
                        "DO UPDATE SET wanted = excluded.wanted RETURNING id",
                        (conditions, versions, *key.round, wanted),
                    ).fetchone()[0]
        return table_ids

    def add_blocks(
        self, blocks: Sequence[tuple[int, int, bool, PackedBlock]], ended: str | None = "now"
    ) -> None:
        """Stores each (table id, number of its first match, sandboxed, block), or none of them."""
        with self._transaction() as database:
            for table, first, sandboxed, block in blocks:
                row = database.execute(
                    f"INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?, ?, strftime({ISO_TIME}, ?))",
                    (table, first, block.matches, sandboxed, block.ids, block.seats, ended),
                )
                database.execute("INSERT INTO moves VALUES (?, ?)", (row.lastrowid, block.moves))

    def add_result(self, table: int, block: Block, result: BlockResult) -> None:
        self.add_blocks([(table, block.numbers.start, not result.unconfined, result.packed)])

    def pass_trial(self, conditions: Conditions, bot: BotVersion, seconds_a_match: float) -> None:
        with self._transaction() as database:
            database.execute(
                "INSERT OR REPLACE INTO passed_trials VALUES (?, ?, ?)",
                (self._conditions_id(conditions), self._version_id(bot), seconds_a_match),
            )

    def next_fresh_deal(self, table: int) -> int:
        """Returns a number for a deal at this table that was never given out before."""
        with self._transaction() as database:
            database.execute(
                "UPDATE tables SET fresh_deals = fresh_deals + 1 WHERE id = ?", [table]
            )
            return self._number("SELECT fresh_deals FROM tables WHERE id = ?", table)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with explained(self.folder), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database

    def _conditions_id(self, conditions: Conditions) -> int:
        row = conditions.identity, conditions.to_json()
        self._database.execute("INSERT OR IGNORE INTO conditions VALUES (NULL, ?, ?)", row)
        return self._number("SELECT id FROM conditions WHERE identity = ?", conditions.identity)

    def _version_id(self, version: BotVersion) -> int:
        """Finds or adds the version. All its bot's results go under the name that it has now."""
        self._database.execute(
            "INSERT INTO bots VALUES (NULL, ?, ?) "
            "ON CONFLICT (identity) DO UPDATE SET name = excluded.name",
            (version.identity, version.name),
        )
        bot = self._number("SELECT id FROM bots WHERE identity = ?", version.identity)
        row = bot, version.version, json.dumps(version.grants, sort_keys=True)
        self._database.execute(
            "INSERT OR IGNORE INTO versions (bot, version, grants) VALUES (?, ?, ?)", row
        )
        query = "SELECT id FROM versions WHERE bot = ? AND version = ? AND grants = ?"
        return self._number(query, *row)

    def _number(self, query: str, *parameters: object) -> int:
        return int(self._database.execute(query, parameters).fetchone()[0])


def _in_round(table: Table | TableInRound) -> TableInRound:
    return table if isinstance(table, TableInRound) else TableInRound(table)
