"""Read-only access to a results folder, also while a league runs in it."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from arena_tournament.model.block import PackedBlock
from arena_tournament.model.bot import BotVersion
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.match import StoredMatch
from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.store.database import NoResultsError, explained, open_for_reading
from arena_tournament.store.lock import is_running
from arena_tournament.store.packing import ID_BYTES, SEAT, unpack

if TYPE_CHECKING:
    from arena_tournament.store.outcomes import Outcomes

_BLOCKS = 'blocks JOIN tables ON tables.id = blocks."table"'
_COUNTED = "max(0, min(matches, wanted - first))"
_WHOLE_BLOCKS = (
    "SELECT conditions, entrants, wanted - first, sandboxed, matches, ids, seats, moves "
    f"FROM {_BLOCKS} LEFT JOIN moves ON moves.block = blocks.id"
)
_SHORTEST_ID = 4


class BoardProgress(NamedTuple):
    played: int
    #: How many of them were played without the sandbox.
    unsandboxed: int


class StoredVersion(NamedTuple):
    entrant: BotVersion
    #: When it first entered the league, in ISO 8601.
    entered: str
    matches: int
    current: bool


class Results:
    """One consistent state of the store: open it anew to see later matches. For one thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._database = open_for_reading(folder)
        try:
            with explained(folder):
                self._database.execute("BEGIN")
                row = self._database.execute("SELECT json FROM plan").fetchone()
                if row is None:
                    raise NoResultsError(f"{folder} holds no results yet")
                self.plan = Plan.from_json(row[0])
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def running(self) -> bool:
        return is_running(self.folder)

    @property
    def revision(self) -> tuple[int, str]:
        """Cheap, and different whenever the matches or the plan are."""
        ((last_block,),) = self._rows("SELECT coalesce(max(id), 0) FROM blocks")
        return last_block, self.plan.to_json()

    @cached_property
    def progress(self) -> dict[str, BoardProgress]:
        """By board, the matches that count."""
        found = {
            self._conditions[conditions].board: BoardProgress(played, unsandboxed)
            for conditions, played, unsandboxed in self._rows(
                f"SELECT conditions, sum({_COUNTED}), sum({_COUNTED} * NOT sandboxed) "
                f"FROM {_BLOCKS} WHERE wanted GROUP BY conditions"
            )
        }
        return {b.name: found.get(b.name, BoardProgress(0, 0)) for b in self.plan.boards}

    @property
    def complete(self) -> bool:
        """Whether every board has a table, and all their matches are played."""
        return bool(self.plan.boards) and all(
            0 < board.planned_matches == self.progress[board.name].played
            for board in self.plan.boards
        )

    def outcomes(self, board: BoardPlan) -> Outcomes:
        """The matches that count on a board."""
        # Imported here to keep numpy out of the commands that have no use for it.
        from arena_tournament.store.outcomes import join_blocks

        names = [entrant.name for entrant in board.entrants]
        place_of = {name: place for place, name in enumerate(names)}
        places = {str(key): place_of.get(bot.name, -1) for key, bot in self._entrants.items()}
        players = board.conditions.players
        ids, seats = bytearray(), bytearray()
        table_bots: list[int] = []
        counts = []
        with explained(self.folder):
            for entrants, count, block_ids, block_seats in self._rows(
                f"SELECT entrants, {_COUNTED}, ids, seats FROM blocks CROSS JOIN tables "
                'ON tables.id = blocks."table" WHERE conditions = ? AND first < wanted',
                self._conditions_id(board.conditions),
            ):
                ids += block_ids[: count * 2 * ID_BYTES]
                seats += block_seats[: count * players * SEAT.size]
                table_bots.extend(map(places.__getitem__, entrants.split(",")))
                counts.append(count)
            return join_blocks(names, players, ids, seats, table_bots, counts)

    def matches(self, *, outdated: bool = False, bot: str | None = None) -> Iterator[StoredMatch]:
        """The matches that count, or all; in an order that does not depend on when they ended."""
        board_order = {board.name: place for place, board in enumerate(self.plan.boards)}
        tables = sorted(
            (board_order.get(self._conditions[conditions].board, len(board_order)), names, table)
            for table, conditions, entrants, wanted in self._rows(
                "SELECT id, conditions, entrants, wanted FROM tables"
            )
            if wanted or outdated
            for names in [[entrant.name for entrant in self._table(entrants)]]
            if bot is None or bot in names
        )
        for _, _, table in tables:
            for row in self._rows(f"{_WHOLE_BLOCKS} WHERE tables.id = ? ORDER BY first", table):
                yield from (match for match in self._unpack(row) if match.current or outdated)

    def match(self, match_id: str) -> StoredMatch:
        """The match with this id, or the only one whose id starts so."""
        prefix = match_id.strip().lower()
        if len(prefix) < _SHORTEST_ID or prefix.strip("0123456789abcdef"):
            raise InputError(
                f"{match_id!r} is not a match's id: give {_SHORTEST_ID} or more of its first "
                "digits, as `tournament export` shows them"
            )
        # Scanning the ids takes milliseconds, while an index of random ids would slow every write.
        whole_bytes = bytes.fromhex(prefix[: len(prefix) // 2 * 2])
        found = [
            (ids[start : start + ID_BYTES].hex(), block, start // (2 * ID_BYTES))
            for block, ids in self._rows(
                "SELECT id, ids FROM blocks WHERE instr(ids, ?) ORDER BY id", whole_bytes
            )
            for start in range(0, len(ids), 2 * ID_BYTES)
            if ids[start : start + ID_BYTES].hex().startswith(prefix)
        ]
        if not found:
            raise InputError(f"{self.folder} has no match {match_id}")
        if len({whole_id for whole_id, _, _ in found}) > 1:
            raise InputError(f"several matches' ids start with {match_id}; give more digits")
        # With a seed, each version of a bot plays matches of the same ids. The current one wins.
        versions = [
            match
            for _, block, place in reversed(found)
            for row in self._rows(f"{_WHOLE_BLOCKS} WHERE blocks.id = ?", block)
            for match in self._unpack(row, place)
        ]
        return max(versions, key=lambda match: match.current)

    def versions(self, bot: str) -> list[StoredVersion]:
        """Every version of a bot that has entered, oldest first."""
        current = [entrant for board in self.plan.boards for entrant in board.entrants]
        versions = []
        for key, entered in self._rows("SELECT id, entered FROM entrants WHERE name = ?", bot):
            ((matches,),) = self._rows(
                'SELECT coalesce(sum(matches), 0) FROM blocks WHERE "table" IN '
                "(SELECT id FROM tables WHERE instr(',' || entrants || ',', ?))",
                f",{key},",
            )
            entrant = self._entrants[key]
            versions.append((key, StoredVersion(entrant, entered, matches, entrant in current)))
        return [version for _, version in sorted(versions)]

    def played(self, board: BoardPlan) -> dict[tuple[str, ...], list[range]]:
        """By table, the numbers of the matches stored for these conditions and versions."""
        usable = {str(key) for key, bot in self._entrants.items() if bot in board.entrants}
        ranges = defaultdict(list)
        for entrants, first, matches in self._rows(
            f"SELECT entrants, first, matches FROM {_BLOCKS} WHERE conditions = ? ORDER BY first",
            self._conditions_id(board.conditions),
        ):
            if usable.issuperset(entrants.split(",")):
                table = tuple(entrant.name for entrant in self._table(entrants))
                ranges[table].append(range(first, first + matches))
        return ranges

    def current_tables(self, board_name: str) -> list[tuple[str, ...]]:
        """The tables that the latest run chose for a board."""
        return [
            tuple(entrant.name for entrant in self._table(entrants))
            for conditions, entrants in self._rows(
                "SELECT conditions, entrants FROM tables WHERE wanted ORDER BY id"
            )
            if self._conditions[conditions].board == board_name
        ]

    def passed_trials(self, conditions: Conditions) -> list[tuple[BotVersion, float]]:
        """The bots that passed their trial, and the seconds that each thought in a match."""
        query = "SELECT entrant, seconds_a_match FROM passed_trials WHERE conditions = ?"
        rows = self._rows(query, self._conditions_id(conditions))
        return [(self._entrants[entrant], seconds) for entrant, seconds in rows]

    def _rows(self, query: str, *parameters: object) -> Iterator[Any]:
        with explained(self.folder):
            yield from self._database.execute(query, parameters)

    @cached_property
    def _conditions(self) -> dict[int, Conditions]:
        with explained(self.folder):
            rows = self._rows("SELECT id, json FROM conditions")
            return {key: Conditions(**json.loads(text)) for key, text in rows}

    @cached_property
    def _entrants(self) -> dict[int, BotVersion]:
        with explained(self.folder):
            rows = self._rows("SELECT id, name, version, grants FROM entrants")
            return {row[0]: BotVersion(row[1], row[2], json.loads(row[3])) for row in rows}

    def _conditions_id(self, wanted: Conditions) -> int | None:
        text = wanted.to_json()
        return next((key for key, c in self._conditions.items() if c.to_json() == text), None)

    def _table(self, entrants: str) -> list[BotVersion]:
        return [self._entrants[int(key)] for key in entrants.split(",")]

    def _unpack(self, row: Any, only: int | None = None) -> list[StoredMatch]:
        conditions, entrants, counted, sandboxed, *block = row
        with explained(self.folder):
            table = self._table(entrants)
            return [
                StoredMatch(
                    match.id,
                    match.deal,
                    self._conditions[conditions],
                    tuple(table[seat.slot] for seat in match.seats),
                    match.seats,
                    match.record,
                    bool(sandboxed),
                    place < counted,
                )
                for place, match in enumerate(unpack(PackedBlock(*block), only), only or 0)
            ]
