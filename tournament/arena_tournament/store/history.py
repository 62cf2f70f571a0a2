"""When a folder's matches were played, and what each version of a bot did."""

from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from arena_tournament.model.plan import BoardPlan
from arena_tournament.model.version import BotVersion
from arena_tournament.store.failures import explained
from arena_tournament.store.outcomes import Outcomes, join_blocks
from arena_tournament.store.reader import Results

_LATEST_BLOCKS = 5000


class BlockTime(NamedTuple):
    matches: int
    #: In ISO 8601. None for a block that was stored in format 1.
    ended: str | None


class PastOutcomes(NamedTuple):
    #: The version that each number in the outcomes stands for.
    versions: list[BotVersion]
    outcomes: Outcomes


class History(Results):
    """A folder's results, with the queries that only the web pages need."""

    @property
    def origin(self) -> str:
        """Tells these results from those that a folder of the same name had before them."""
        # Two runs of a league can agree in every count, but not in the times that the bots took.
        first = list(self._rows("SELECT * FROM blocks ORDER BY id LIMIT 1"))
        return sha256(repr(first).encode()).hexdigest()

    def block_times(self, board: BoardPlan) -> list[BlockTime]:
        """Lists the blocks that count on a board, in the order of its outcomes."""
        rows = self._rows(
            "SELECT min(matches, wanted - first), ended FROM blocks CROSS JOIN tables "
            'ON tables.id = blocks."table" WHERE conditions = ? AND first < wanted',
            self._conditions_id(board.conditions),
        )
        return [BlockTime(*row) for row in rows]

    def latest_arrivals(self) -> list[tuple[datetime, int]]:
        """Lists the seconds in which the latest matches were stored, and how many in each."""
        rows = self._rows(
            "SELECT ended, sum(matches) FROM (SELECT ended, matches FROM blocks ORDER BY id DESC "
            "LIMIT ?) WHERE ended IS NOT NULL GROUP BY ended ORDER BY ended",
            _LATEST_BLOCKS,
        )
        with explained(self.folder):
            return [(datetime.fromisoformat(ended), matches) for ended, matches in rows]

    def outcomes_of(self, version: BotVersion, board: BoardPlan) -> PastOutcomes:
        """Reads all that a version played under the board's conditions, counted or not."""
        numbers = {str(key): number for number, key in enumerate(self._versions)}
        versions = list(self._versions.values())
        key = list(numbers)[versions.index(version)]
        rows = list(
            self._rows(
                "SELECT versions, matches, ids, seats FROM tables CROSS JOIN blocks "
                'ON blocks."table" = tables.id '
                "WHERE conditions = ? AND instr(',' || versions || ',', ?)",
                self._conditions_id(board.conditions),
                f",{key},",
            )
        )
        tables, counts, ids, seats = zip(*rows, strict=True) if rows else ((), (), (), ())
        with explained(self.folder):
            outcomes = join_blocks(
                [one.name for one in versions],
                board.conditions.players,
                b"".join(ids),
                b"".join(seats),
                [numbers[key] for table in tables for key in table.split(",")],
                counts,
            )
        return PastOutcomes(versions, outcomes)
