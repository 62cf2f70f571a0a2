"""The writer of a folder whose ladder runs, which may go on for weeks."""

from collections.abc import Iterable, Sequence

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.model.plan import Plan
from arena_tournament.model.table import Round
from arena_tournament.model.version import BotVersion
from arena_tournament.store.failures import explained
from arena_tournament.store.writer import StoreWriter

_LONG_LOG_BYTES = 16 * 2**20
_WAIT_FOR_READERS_MS = 250


class LadderWriter(StoreWriter):
    """Adds tables one at a time. They count by their series, so no row is ever rewritten."""

    #: The log's size when a reader last kept it from being emptied.
    _held_size = 0

    def version_ids(self, versions: Iterable[BotVersion]) -> list[int]:
        """Finds or adds the versions, under the names that they have now."""
        with self._transaction():
            return list(map(self._version_id, versions))

    def set_ladder(self, plan: Plan) -> None:
        """Makes this the folder's plan, and keeps a copy that no later run replaces."""
        with self._transaction() as database:
            for board in plan.boards:
                self._conditions_id(board.conditions)
            text = plan.to_json()
            database.executemany(
                "INSERT OR REPLACE INTO plan (rowid, json) VALUES (?, ?)", [(1, text), (2, text)]
            )
        self._shorten_log()

    def last_round(self, series: str) -> int:
        return self._number("SELECT coalesce(max(round), 0) FROM tables WHERE series = ?", series)

    def add_round(self, versions: Sequence[int], block: Block, result: BlockResult) -> None:
        """Stores a block of a table that may be new. `versions` are by slot."""
        self.add_result(self.table_id(block.conditions, versions, block.round), block, result)
        self._shorten_log()

    def table_id(self, conditions: Conditions, versions: Sequence[int], round: Round) -> int:
        """Finds or adds the table."""
        with self._transaction() as database:
            row = self._conditions_id(conditions), ",".join(map(str, versions)), *round
            database.execute(
                "INSERT OR IGNORE INTO tables (conditions, versions, series, round, wanted) "
                "VALUES (?, ?, ?, ?, 0)",
                row,
            )
            return self._number(
                "SELECT id FROM tables WHERE (conditions, versions, series, round) = (?, ?, ?, ?)",
                *row,
            )

    def _shorten_log(self) -> None:
        """Empties a long log. SQLite never would while each reader overlaps the next."""
        log = self.folder / f"{RESULTS_FILE}-wal"
        size = log.stat().st_size if log.exists() else 0
        # A reader that stays for long must not make every write wait.
        if size < max(_LONG_LOG_BYTES, self._held_size + _LONG_LOG_BYTES // 16):
            return
        with explained(self.folder):
            patience = self._number("PRAGMA busy_timeout")
            self._database.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
            is_held = self._number("PRAGMA wal_checkpoint(TRUNCATE)")
            self._database.execute(f"PRAGMA busy_timeout = {patience}")
        self._held_size = size if is_held else 0
