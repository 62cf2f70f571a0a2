"""Who plays on each board of a league, and what is left for them to play."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena_tournament.building.commands import stale_build
from arena_tournament.building.state import latest_build_failed, missing_product, was_built
from arena_tournament.hosting.bots import bot_of, conditions_of
from arena_tournament.hosting.deals import table_key
from arena_tournament.hosting.given import Given
from arena_tournament.launch.snapshot import SnapshotError, take_snapshot
from arena_tournament.model.block import Block
from arena_tournament.model.bot import Bot
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.cup import Cup
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import About, Board, League
from arena_tournament.model.plan import BoardPlan, Launching, Plan, Withdrawal
from arena_tournament.model.stage import Seed, deals_in_round
from arena_tournament.model.table import NO_ROUND, Round, Table, TableInRound
from arena_tournament.run.private_paths import hidden_folders
from arena_tournament.schedule.passes import missing_ranges
from arena_tournament.schedule.tables import choose_tables
from arena_tournament.store.reader import Results
from arena_tournament.store.stage_results import begun_seeding
from arena_tournament.text.terminal import notify


@dataclass
class Lineup:
    """A board in a run. Its scheduler plans tables on it, and has it make their blocks."""

    board: Board
    conditions: Conditions
    #: By name, in order; without the withdrawn.
    bots: dict[str, Bot]
    withdrawn: list[Withdrawal]
    batch: int
    league_key: bytes = field(repr=False)
    #: For those that have passed their trial, the seconds that they think in a match.
    thinking: dict[str, float] = field(default_factory=dict)
    #: For each table that is planned, the numbers of the matches that the store lacked.
    tables: dict[TableInRound, list[range]] = field(default_factory=dict)
    #: Bots whose latest build failed.
    failed_builds: frozenset[str] = frozenset()
    about: dict[str, About] = field(default_factory=dict)
    #: By name, also for the withdrawn.
    identities: dict[str, str] = field(default_factory=dict)
    #: The seeding with which the board's stages have begun, if they have.
    seeding: tuple[Seed, ...] = ()
    #: How the stages stand, if they are being played.
    cup: Cup | None = None
    _played: dict[TableInRound, list[range]] = field(default_factory=dict, init=False)

    @property
    def plan(self) -> BoardPlan:
        return BoardPlan(
            self.conditions,
            tuple(bot.version for bot in self.bots.values()),
            self.board.deals,
            len(self.tables),
            tuple(sorted(self.withdrawn, key=lambda withdrawal: withdrawal.bot)),
            self.board.anchor,
            self.board.tables,
            self.board.gauntlet,
            tuple(name for name in self.bots if name in self.failed_builds),
            tuple(bot.spec.name for bot in self.untried),
            {name: about for name, about in self.about.items() if name in self.board.bots},
            stages=self.board.stages if self.cup else (),
            seeding=self.cup.seeding if self.cup else self.seeding,
            stage_matches=self.cup.planned_matches if self.cup else 0,
        )

    @property
    def untried(self) -> list[Bot]:
        return [
            bot
            for name, bot in self.bots.items()
            if name not in self.thinking and not bot.spec.remote
        ]

    @property
    def missing(self) -> dict[TableInRound, list[range]]:
        """The part of `tables` that has matches to play."""
        return {key: ranges for key, ranges in self.tables.items() if ranges}

    @property
    def missing_matches(self) -> int:
        coming = self.cup.coming_matches if self.cup else 0
        return coming + sum(len(numbers) for ranges in self.tables.values() for numbers in ranges)

    @property
    def missing_remote(self) -> dict[TableInRound, list[range]]:
        """The part of `missing` that needs a remote bot."""
        remote = {name for name, bot in self.bots.items() if bot.spec.remote}
        return {key: ranges for key, ranges in self.missing.items() if remote & set(key.table)}

    @property
    def missing_local(self) -> dict[TableInRound, list[range]]:
        remote = self.missing_remote
        return {key: ranges for key, ranges in self.missing.items() if key not in remote}

    def withdraw(self, withdrawal: Withdrawal) -> None:
        del self.bots[withdrawal.bot]
        self.withdrawn.append(withdrawal)

    def recall(self, results: Results) -> None:
        """Reads which bots have passed their trial, and which matches are stored."""
        by_identity = {bot.version.identity: bot.version for bot in self.bots.values()}
        for version, seconds in results.passed_trials(self.conditions):
            if (current := by_identity.get(version.identity)) and current == version:
                self.thinking[current.name] = seconds
        self._played = results.played_in_rounds(self.plan)
        self.seeding = begun_seeding(results, self.conditions)

    def deals_in(self, round: Round) -> int:
        return deals_in_round(self.board.stages, round) or self.board.deals

    def plan_table(self, table: Table, round: Round = NO_ROUND) -> list[range]:
        """Makes the table count, and returns the numbers of its matches that are not stored."""
        key, wanted = TableInRound(table, round), self.deals_in(round) * self.board.players
        self.tables[key] = missing_ranges(self._played.get(key, ()), wanted)
        return list(self.tables[key])

    def plan_league_tables(self, results: Results | None) -> None:
        """Plans the tables that the league file asks for."""
        for table in self.league_tables(results):
            self.plan_table(table)

    def league_tables(self, results: Results | None) -> list[Table]:
        board = replace(self.board, bots=tuple(self.bots))
        extends_earlier = results is not None and any(map(self._extends, results.plan.boards))
        kept = results.current_tables(board.name) if results and extends_earlier else []
        return choose_tables(board, kept)

    def block(self, table: Table, numbers: range, round: Round = NO_ROUND) -> Block:
        specs = tuple(bot.spec for bot in self._by_slot(table))
        key = self.key_of(table, round)
        return Block(self.conditions, specs, key, numbers, self.batch, round=round)

    def key_of(self, table: Table, round: Round = NO_ROUND, label: str = "table") -> bytes:
        versions = [bot.version for bot in self._by_slot(table)]
        return table_key(self.league_key, self.conditions, versions, label, round)

    def _by_slot(self, table: Table) -> list[Bot]:
        return sorted((self.bots[name] for name in table), key=lambda bot: bot.version.identity)

    def _extends(self, earlier: BoardPlan) -> bool:
        """Whether this board asks for as many tables as an earlier choice, of the same kind."""
        board = self.board
        return (
            (earlier.name, earlier.conditions.players) == (board.name, board.players)
            and earlier.gauntlet == board.gauntlet
            and 0 < (earlier.tables_asked or 0) <= (board.tables or 0)
        )


def line_up(
    league: League,
    archives: Path,
    private: Sequence[Path],
    league_key: bytes = b"",
    before_writing: Callable[[], None] = lambda: None,
) -> list[Lineup]:
    """Takes every bot's snapshot into `archives`, leaving the `private` paths out of them."""
    seated = {name for board in league.boards for name in board.bots}
    entries = {entry.name: entry for entry in league.entries if entry.name in seated}
    defects = {name: entry.defect for name, entry in entries.items() if entry.defect}
    about = {name: entry.about for name, entry in entries.items() if entry.about != About()}
    snapshots, failed_builds = {}, set()
    for name, entry in entries.items():
        if entry.program is None or name in defects:
            continue
        before_writing()
        try:
            snapshots[name] = take_snapshot(entry.program, archives, private)
        except SnapshotError as error:
            if not entry.from_pattern:
                raise InputError(f"{name}: {error}") from error
            defects[name] = str(error)
        else:
            if latest_build_failed(entry.program) and not missing_product(entry.program):
                failed_builds.add(name)
                what = "an earlier one plays" if was_built(entry.program) else "it plays as it is"
                notify(
                    f"warning: the latest build of {name} failed, so {what}: run `tournament build`"
                )
            elif warning := stale_build(entry):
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
            league.settings.batch,
            league_key,
            failed_builds=frozenset(failed_builds),
            about=about,
            identities={name: entries[name].identity or name for name in board.bots},
        )
        for board in league.boards
    ]


def plan_of(league: League, folder: Path, lineups: Collection[Lineup], given: Given) -> Plan:
    """Makes the plan that a run stores."""
    specs = {
        lineup.board.name: {name: bot.spec for name, bot in lineup.bots.items()}
        for lineup in lineups
    }
    hidden = tuple(map(str, hidden_folders(league, folder)))
    private = tuple(map(str, given.private))
    launching = Launching(league.settings.sandbox, hidden, specs, private)
    boards = tuple(lineup.plan for lineup in lineups)
    return Plan(league.name, boards, launching=launching, given=given.states)
