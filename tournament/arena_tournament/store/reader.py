"""Read-only access to a results folder, also while a league runs in it."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.ladder import LADDER
from arena_tournament.model.match import PackedBlock, StoredMatch
from arena_tournament.model.plan import BoardPlan, Plan, PlanKind
from arena_tournament.model.table import NO_ROUND, Round, Table, TableInRound
from arena_tournament.model.version import BotVersion
from arena_tournament.store.database import NoResultsError, open_for_reading
from arena_tournament.store.failures import explained
from arena_tournament.store.lock import is_running
from arena_tournament.store.packing import ID_BYTES, SEAT, unpack

if TYPE_CHECKING:
    from arena_tournament.store.outcomes import Outcomes

_BLOCKS = 'blocks JOIN tables ON tables.id = blocks."table"'
_VERSIONS = "versions JOIN bots ON bots.id = versions.bot"
_COUNTED = "max(0, min(matches, wanted - first))"
WHOLE_BLOCKS = (
    "SELECT conditions, versions, series, round, wanted - first, sandboxed, ended, "
    f"matches, ids, seats, moves FROM {_BLOCKS} LEFT JOIN moves ON moves.block = blocks.id"
)
_SHORTEST_ID = 4


class BoardProgress(NamedTuple):
    played: int
    #: How many of them were played without the sandbox.
    unsandboxed: int


class StoredVersion(NamedTuple):
    #: This field has its released name.
    entrant: BotVersion
    #: When it first entered the league, in ISO 8601.
    entered: str
    matches: int
    current: bool


class LadderBlock(NamedTuple):
    id: int
    #: The store's numbers for them, by slot, with commas between.
    versions: str
    matches: int
    ids: bytes
    seats: bytes
    ended: str


class Results:
    """One consistent state of the store: open it anew to see later matches. For one thread.

    With `untouched`, not even the index of a killed run's log is rewritten. SQLite shares that
    index within a process, so this process cannot then write to the store until it is closed.
    With `ladder`, the folder reads as its ladder left it, even after a final.
    """

    def __init__(self, folder: Path, *, untouched: bool = False, ladder: bool = False) -> None:
        self.folder = folder
        self._database = open_for_reading(folder, untouched)
        try:
            with explained(folder):
                self._plans = [text for (text,) in self._rows("SELECT json FROM plan")]
                if len(self._plans) <= ladder:
                    what = "ladder" if ladder else "results yet"
                    raise NoResultsError(f"{folder} holds no {what}")
                self.plan = Plan.from_json(self._plans[ladder])
                if self.plan.kind is PlanKind.LADDER:
                    self._count_ladder_tables()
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
        """A value that is cheap to read, and differs whenever the matches or the plan do."""
        ((last_block,),) = self._rows("SELECT coalesce(max(id), 0) FROM blocks")
        return last_block, "".join(self._plans)

    @cached_property
    def ladder_plan(self) -> Plan | None:
        """The plan of the folder's ladder, which a later run leaves as it is."""
        if self.plan.kind is PlanKind.LADDER:
            return self.plan
        with explained(self.folder):
            return Plan.from_json(self._plans[1]) if len(self._plans) > 1 else None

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
        """Whether the league is planned, and no board has anything left to play."""
        return bool(self.plan.boards) and all(
            board.is_complete(self.progress[board.name].played) for board in self.plan.boards
        )

    def outcomes(self, board: BoardPlan) -> Outcomes:
        """The matches that count on a board. A ladder's earlier versions follow its entrants."""
        # Imported here to keep numpy out of the commands that have no use for it.
        from arena_tournament.store.outcomes import join_blocks

        names = [version.name for version in board.entrants]
        places = self._places_on(board)
        if board.ladder:
            versions_by_key = self.ladder_versions(board)
            names = [version.name for version in versions_by_key.values()]
            places = {str(key): place for place, key in enumerate(versions_by_key)}
        players = board.conditions.players
        ids, seats = bytearray(), bytearray()
        table_bots: list[int] = []
        counts = []
        with explained(self.folder):
            for versions, count, block_ids, block_seats in self._rows(
                f"SELECT versions, {_COUNTED}, ids, seats FROM blocks CROSS JOIN tables "
                'ON tables.id = blocks."table" WHERE conditions = ? AND first < wanted',
                self._conditions_id(board.conditions),
            ):
                ids += block_ids[: count * 2 * ID_BYTES]
                seats += block_seats[: count * players * SEAT.size]
                table_bots.extend(map(places.__getitem__, versions.split(",")))
                counts.append(count)
            return join_blocks(names, players, ids, seats, table_bots, counts)

    def ladder_versions(self, board: BoardPlan) -> dict[int, BotVersion]:
        """Gives a ladder's versions by the store's number: its entrants, and then the others."""
        places = self._places_on(board)
        keys = [*map(int, sorted(places, key=places.__getitem__))]
        keys += [key for key, _ in board.ladder.entrances] if board.ladder else []
        return {key: self._versions[key] for key in keys}

    def ladder_blocks(self, conditions: Conditions, first: int) -> Iterator[LadderBlock]:
        """Yields a ladder's rated blocks in the order stored, from the one with this id on."""
        rows = self._rows(
            "SELECT blocks.id, versions, matches, ids, seats, ended FROM blocks CROSS JOIN tables "
            'ON tables.id = blocks."table" WHERE blocks.id >= ? AND series = ? AND conditions = ? '
            "ORDER BY blocks.id",
            first,
            LADDER,
            self._conditions_id(conditions),
        )
        return map(LadderBlock._make, rows)

    def blocks_in_series(
        self, conditions: Conditions, start: str
    ) -> Iterator[tuple[list[BotVersion], Round, int, bytes, bytes]]:
        """Yields each block whose series starts so, whether it counts or not.

        It comes as its versions by slot, its round, its first match's number, its ids and seats.
        """
        for versions, series, round, first, ids, seats in self._rows(
            f"SELECT versions, series, round, first, ids, seats FROM {_BLOCKS} "
            "WHERE conditions = ? AND instr(series, ?) = 1",
            self._conditions_id(conditions),
            start,
        ):
            yield self._table(versions), Round(series, round), first, ids, seats

    def matches(self, *, outdated: bool = False, bot: str | None = None) -> Iterator[StoredMatch]:
        """The matches that count, or all; in an order that does not depend on when they ended."""
        board_order = {board.name: place for place, board in enumerate(self.plan.boards)}
        tables = sorted(
            (
                board_order.get(self._conditions[conditions].board, len(board_order)),
                round,
                names,
                key,
            )
            for key, conditions, versions, wanted, *round in self._rows(
                "SELECT id, conditions, versions, wanted, series, round FROM tables"
            )
            if wanted or outdated
            for names in [self._names(versions)]
            if bot is None or bot in names
        )
        for *_, table in tables:
            for row in self._rows(f"{WHOLE_BLOCKS} WHERE tables.id = ? ORDER BY first", table):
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
            for row in self._rows(f"{WHOLE_BLOCKS} WHERE blocks.id = ?", block)
            for match in self._unpack(row, place)
        ]
        return max(versions, key=lambda match: match.current)

    def versions(self, bot: str) -> list[StoredVersion]:
        """Lists every version of a bot that has entered, oldest first."""
        current = [version for board in self.plan.boards for version in board.entrants]
        query = f"SELECT versions.id, entered FROM {_VERSIONS} WHERE name = ? ORDER BY versions.id"
        own = list(self._rows(query, bot))
        # One scan serves them all: a ladder has many tables, and a team many versions.
        tables: dict[str, list[str]] = {str(key): [] for key, _ in own}
        for table, versions in self._rows("SELECT id, versions FROM tables"):
            for slot in versions.split(","):
                if slot in tables:
                    tables[slot].append(str(table))
        found = []
        for key, entered in own:
            ((matches,),) = self._rows(
                "SELECT coalesce(sum(matches), 0) FROM blocks "
                f"""WHERE "table" IN ({",".join(tables[str(key)])})"""
            )
            version = self._versions[key]
            found.append(StoredVersion(version, entered, matches, version in current))
        return found

    def name_of(self, identity: str) -> str | None:
        """Gives the name that a bot's matches are shown under, if it has ever entered."""
        rows = list(self._rows("SELECT name FROM bots WHERE identity = ?", identity))
        return rows[0][0] if rows else None

    def played_in_rounds(self, board: BoardPlan) -> dict[TableInRound, list[range]]:
        """Gives the numbers of the matches stored for these conditions and versions, by table."""
        names = {key: board.entrants[place].name for key, place in self._places_on(board).items()}
        ranges = defaultdict(list)
        for versions, first, matches, *round in self._rows(
            f"SELECT versions, first, matches, series, round FROM {_BLOCKS} "
            "WHERE conditions = ? ORDER BY first",
            self._conditions_id(board.conditions),
        ):
            if all(key in names for key in versions.split(",")):
                table = tuple(sorted(names[key] for key in versions.split(",")))
                ranges[TableInRound(table, Round(*round))].append(range(first, first + matches))
        return dict(ranges)

    def played(self, board: BoardPlan) -> dict[Table, list[range]]:
        """Gives the part of `played_in_rounds` that is outside any round."""
        played = self.played_in_rounds(board).items()
        return defaultdict(
            list, {key.table: ranges for key, ranges in played if key.round == NO_ROUND}
        )

    def current_tables_in_rounds(self, board_name: str) -> list[TableInRound]:
        """Lists the tables that the latest run chose for a board."""
        return [
            TableInRound(self._names(versions), Round(*round))
            for conditions, versions, *round in self._rows(
                "SELECT conditions, versions, series, round FROM tables WHERE wanted ORDER BY id"
            )
            if self._conditions[conditions].board == board_name
        ]

    def current_tables(self, board_name: str) -> list[Table]:
        """Lists the part of `current_tables_in_rounds` that is outside any round."""
        chosen = self.current_tables_in_rounds(board_name)
        return [table for table, round in chosen if round == NO_ROUND]

    def passed_trials(self, conditions: Conditions) -> list[tuple[BotVersion, float]]:
        """Lists the versions that passed their trial, and the seconds that each thought a match."""
        query = "SELECT version, seconds_a_match FROM passed_trials WHERE conditions = ?"
        rows = self._rows(query, self._conditions_id(conditions))
        return [(self._versions[version], seconds) for version, seconds in rows]

    def _count_ladder_tables(self) -> None:
        """Hides `tables` behind a view in which all the ladder's count, and no others."""
        boards = ",".join(str(self._conditions_id(b.conditions)) for b in self.plan.boards)
        self._database.execute(
            "CREATE TEMP VIEW tables AS SELECT id, conditions, versions, series, round, "
            f"(series = '{LADDER}' AND conditions IN ({boards})) << 31 AS wanted FROM main.tables"
        )

    def _rows(self, query: str, *parameters: object) -> Iterator[Any]:
        with explained(self.folder):
            # `yield from` would close the cursor of a reading that is given up, which is an error
            # once the connection is closed.
            for row in self._database.execute(query, parameters):  # noqa: UP028
                yield row

    @cached_property
    def _conditions(self) -> dict[int, Conditions]:
        with explained(self.folder):
            rows = self._rows("SELECT id, json FROM conditions")
            return {key: Conditions(**json.loads(text)) for key, text in rows}

    @cached_property
    def _versions(self) -> dict[int, BotVersion]:
        with explained(self.folder):
            rows = self._rows(
                f"SELECT versions.id, name, version, grants, identity FROM {_VERSIONS}"
            )
            return {
                key: BotVersion(name, version, json.loads(grants), identity)
                for key, name, version, grants, identity in rows
            }

    def _conditions_id(self, wanted: Conditions) -> int | None:
        rows = list(self._rows("SELECT id FROM conditions WHERE identity = ?", wanted.identity))
        return rows[0][0] if rows else None

    def _places_on(self, board: BoardPlan) -> dict[str, int]:
        """Maps the ids of the board's versions, as a table lists them, to their places on it."""
        places = {version.identity: place for place, version in enumerate(board.entrants)}
        return {
            str(key): place
            for key, version in self._versions.items()
            if (place := places.get(version.identity)) is not None
            and board.entrants[place] == version
        }

    def _table(self, versions: str) -> list[BotVersion]:
        return [self._versions[int(key)] for key in versions.split(",")]

    def _names(self, versions: str) -> Table:
        return tuple(sorted(version.name for version in self._table(versions)))

    def _unpack(self, row: Any, only: int | None = None) -> list[StoredMatch]:
        conditions, versions, series, round, counted, sandboxed, ended, *block = row
        with explained(self.folder):
            table = self._table(versions)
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
                    Round(series, round),
                    ended,
                    match.diagnoses,
                    match.notes,
                )
                for place, match in enumerate(unpack(PackedBlock(*block), only), only or 0)
            ]
