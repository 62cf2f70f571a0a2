"""The one writer of a results folder."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self, TypeVar

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.model.match import PackedBlock
from arena_tournament.model.plan import Plan, PlanKind
from arena_tournament.model.renaming import with_new_name
from arena_tournament.model.table import Table, TableInRound
from arena_tournament.model.version import BotVersion
from arena_tournament.store.closing import close_whole
from arena_tournament.store.database import open_for_writing
from arena_tournament.store.failures import explained
from arena_tournament.store.lock import LOCK_FILE, lock_for_run
from arena_tournament.store.logs import move_log
from arena_tournament.store.network import network_warning
from arena_tournament.store.place import Place
from arena_tournament.store.schema import ISO_TIME
from arena_tournament.text.terminal import notify

#: A bare table is in no round.
AnyTable = TypeVar("AnyTable", Table, TableInRound)
_LOG_FILE = f"{RESULTS_FILE}-wal"


class StoreWriter:
    """A folder's writer. It creates or migrates the store, and holds the lock until closed.

    `shared` is false for a folder that no other program can open meanwhile.
    """

    def __init__(
        self, folder: Path, league_name: str, kind: PlanKind = PlanKind.LEAGUE, shared: bool = True
    ) -> None:
        self.folder = folder
        with ExitStack() as opened:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                lock = opened.enter_context(lock_for_run(folder)).fileno()
            except OSError as error:
                raise InputError(f"cannot write results to {folder}: {error.strerror}") from error
            if shared and (warning := network_warning(folder)):
                notify(warning)
            self._place = Place(folder, lock)
            self._place.add(LOCK_FILE, os.fstat(lock))
            self._database = open_for_writing(folder)
            file = (folder / RESULTS_FILE).resolve()
            opened.callback(close_whole, self._database, file, self._place)
            self._place.add(RESULTS_FILE)
            with self._transaction() as database:
                if not database.execute("SELECT 1 FROM plan").fetchone():
                    plan = Plan(league_name, kind=kind)
                    database.execute("INSERT INTO plan VALUES (?)", (plan.to_json(),))
            if (folder / _LOG_FILE).exists():
                self._place.add(_LOG_FILE)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            # Whatever else failed in a folder that has gone, this is its cause.
            if error is None or isinstance(error, Exception):
                self.check_folder()
        finally:
            self.close()

    def close(self) -> None:
        self._opened.close()

    def check_folder(self) -> None:
        """Raises `FolderGoneError` unless `folder` still leads to this writer's files.

        It takes microseconds. Call it before writing anything else into the folder.
        """
        self._place.check()

    def set_plan(
        self, plan: Plan, tables: Mapping[str, Iterable[AnyTable]]
    ) -> dict[str, dict[AnyTable, int]]:
        """Makes these boards and tables the ones that count. Returns each table's id, by board."""
        table_ids: dict[str, dict[AnyTable, int]] = {}
        with self._transaction() as database:
            database.execute("UPDATE plan SET json = ? WHERE rowid = 1", (plan.to_json(),))
            database.execute("UPDATE tables SET wanted = 0 WHERE wanted")
            for board in plan.boards:
                conditions = self._conditions_id(board.conditions)
                ids = {version.name: str(self._version_id(version)) for version in board.entrants}
                identities = {version.name: version.identity for version in board.entrants}
                table_ids[board.name] = {}
                for given in tables[board.name]:
                    key: TableInRound = _in_round(given)
                    versions = ",".join(
                        ids[name] for name in sorted(key.table, key=identities.__getitem__)
                    )
                    row: tuple[object, ...] = (conditions, versions, *key.round)
                    database.execute(
                        "INSERT INTO tables (conditions, versions, series, round, wanted) "
                        "VALUES (?, ?, ?, ?, ?) ON CONFLICT (conditions, versions, series, round) "
                        "DO UPDATE SET wanted = excluded.wanted",
                        (*row, board.wanted(key.round)),
                    )
                    table_ids[board.name][given] = self._number(
                        "SELECT id FROM tables "
                        "WHERE conditions = ? AND versions = ? AND series = ? AND round = ?",
                        *row,
                    )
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

    def rename(self, identity: str, name: str) -> None:
        """Shows a bot's matches, its log and its place in the plans under this name."""
        with self._transaction():
            self._rename(identity, name)

    def next_fresh_deal(self, table: int) -> int:
        """Returns a number for a deal at this table that was never given out before."""
        with self._transaction() as database:
            database.execute(
                "UPDATE tables SET fresh_deals = fresh_deals + 1 WHERE id = ?", [table]
            )
            return self._number("SELECT fresh_deals FROM tables WHERE id = ?", table)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.check_folder()
        with explained(self.folder), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database

    def _conditions_id(self, conditions: Conditions) -> int:
        row = conditions.identity, conditions.to_json()
        self._database.execute("INSERT OR IGNORE INTO conditions VALUES (NULL, ?, ?)", row)
        return self._number("SELECT id FROM conditions WHERE identity = ?", conditions.identity)

    def _version_id(self, version: BotVersion) -> int:
        """Finds or adds the version. All its bot's results go under the name that it has now."""
        self._rename(version.identity, version.name)
        self._database.execute(
            "INSERT OR IGNORE INTO bots VALUES (NULL, ?, ?)", (version.identity, version.name)
        )
        bot = self._number("SELECT id FROM bots WHERE identity = ?", version.identity)
        row = bot, version.version, json.dumps(version.grants, sort_keys=True)
        self._database.execute(
            "INSERT OR IGNORE INTO versions (bot, version, grants) VALUES (?, ?, ?)", row
        )
        query = "SELECT id FROM versions WHERE bot = ? AND version = ? AND grants = ?"
        return self._number(query, *row)

    def _rename(self, identity: str, name: str) -> None:
        query = "SELECT name FROM bots WHERE identity = ? AND name != ?"
        for (old,) in self._database.execute(query, (identity, name)).fetchall():
            self._database.execute("UPDATE bots SET name = ? WHERE identity = ?", (name, identity))
            for row, text in self._database.execute("SELECT rowid, json FROM plan").fetchall():
                text = with_new_name(Plan.from_json(text), old, name).to_json()
                self._database.execute("UPDATE plan SET json = ? WHERE rowid = ?", (text, row))
            move_log(self.folder, old, name)

    def _number(self, query: str, *parameters: object) -> int:
        return int(self._database.execute(query, parameters).fetchone()[0])


def _in_round(table: Table | TableInRound) -> TableInRound:
    return table if isinstance(table, TableInRound) else TableInRound(table)
