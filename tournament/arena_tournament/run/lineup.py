"""Who plays on each board of a league, and what is left for them to play."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena_tournament.building.commands import stale_build
from arena_tournament.hosting.bots import bot_of, conditions_of
from arena_tournament.launch.snapshot import SnapshotError, take_snapshot
from arena_tournament.model.bot import Bot
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, League
from arena_tournament.model.plan import BoardPlan, Withdrawal
from arena_tournament.model.table import Table
from arena_tournament.schedule.passes import missing_ranges
from arena_tournament.schedule.tables import choose_tables
from arena_tournament.store.reader import Results
from arena_tournament.text.terminal import notify


@dataclass
class Lineup:
    board: Board
    conditions: Conditions
    #: By name, in order; without the withdrawn.
    bots: dict[str, Bot]
    withdrawn: list[Withdrawal]
    #: For those that have passed their trial, the seconds that they think in a match.
    thinking: dict[str, float] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    #: For each table that is not finished, the numbers of the matches to play.
    missing: dict[Table, list[range]] = field(default_factory=dict)

    @property
    def plan(self) -> BoardPlan:
        return BoardPlan(
            self.conditions,
            tuple(bot.entrant for bot in self.bots.values()),
            self.board.deals,
            len(self.tables),
            tuple(sorted(self.withdrawn, key=lambda withdrawal: withdrawal.bot)),
            self.board.anchor,
            self.board.tables,
            self.board.gauntlet,
        )

    @property
    def untried(self) -> list[Bot]:
        return [
            bot
            for name, bot in self.bots.items()
            if name not in self.thinking and not bot.spec.remote
        ]

    @property
    def missing_matches(self) -> int:
        return sum(len(numbers) for ranges in self.missing.values() for numbers in ranges)

    @property
    def missing_remote(self) -> dict[Table, list[range]]:
        """The part of `missing` that needs a remote bot."""
        remote = {name for name, bot in self.bots.items() if bot.spec.remote}
        return {t: ranges for t, ranges in self.missing.items() if not remote.isdisjoint(t)}

    @property
    def missing_local(self) -> dict[Table, list[range]]:
        remote = self.missing_remote
        return {table: ranges for table, ranges in self.missing.items() if table not in remote}

    def withdraw(self, withdrawal: Withdrawal) -> None:
        del self.bots[withdrawal.bot]
        self.withdrawn.append(withdrawal)

    def recall_trials(self, results: Results) -> None:
        for entrant, seconds in results.passed_trials(self.conditions):
            if entrant.name in self.bots and self.bots[entrant.name].entrant == entrant:
                self.thinking[entrant.name] = seconds

    def schedule(self, results: Results | None) -> None:
        """Chooses the tables, and leaves out what the results already hold."""
        board = replace(self.board, bots=tuple(self.bots))
        extends_earlier = results is not None and any(map(self._extends, results.plan.boards))
        kept = results.current_tables(board.name) if results and extends_earlier else []
        self.tables = choose_tables(board, kept)
        played = results.played(self.plan) if results else {}
        wanted = board.deals * board.players
        self.missing = {
            table: ranges
            for table in self.tables
            if (ranges := missing_ranges(played.get(table, ()), wanted))
        }

    def _extends(self, earlier: BoardPlan) -> bool:
        """Whether this board asks for as many tables as an earlier choice, of the same kind."""
        board = self.board
        return (
            (earlier.name, earlier.conditions.players) == (board.name, board.players)
            and earlier.gauntlet == board.gauntlet
            and 0 < (earlier.tables_asked or 0) <= (board.tables or 0)
        )


def line_up(league: League, archives: Path, private: Sequence[Path]) -> list[Lineup]:
    """Takes every bot's snapshot into `archives`, leaving the `private` paths out of them."""
    seated = {name for board in league.boards for name in board.bots}
    entries = {entry.name: entry for entry in league.entries if entry.name in seated}
    defects = {name: entry.defect for name, entry in entries.items() if entry.defect}
    snapshots = {}
    for name, entry in entries.items():
        if entry.program is None or name in defects:
            continue
        try:
            snapshots[name] = take_snapshot(entry.program, archives, private)
        except SnapshotError as error:
            if not entry.from_pattern:
                raise InputError(f"{name}: {error}") from error
            defects[name] = str(error)
        else:
            if warning := stale_build(entry):
                notify(f"warning: {warning}")
    return [
        Lineup(
            board,
            conditions_of(board, league.settings, league.seed),
            {
                name: bot_of(entries[name], board.game, league.settings, snapshots.get(name))
                for name in sorted(board.bots)
                if name not in defects
            },
            [Withdrawal(name, defects[name]) for name in board.bots if name in defects],
        )
        for board in league.boards
    ]


def private_paths(league: League, folder: Path) -> list[Path]:
    """What no bot may be given: the league file, its results and those of other leagues."""
    paths = [folder, *([folder.parent] if folder.parent.name == "results" else [])]
    return [path.resolve() for path in (*paths, *filter(None, [league.path]))]


def hidden_folders(league: League, folder: Path) -> tuple[Path, ...]:
    """What no sandboxed bot may see: those, the league's folder and every bot's."""
    folders = [path if path.is_dir() else path.parent for path in private_paths(league, folder)]
    folders += [entry.program.folder.resolve() for entry in league.entries if entry.program]
    return tuple(dict.fromkeys(folders))
