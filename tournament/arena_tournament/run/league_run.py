"""Plays what a league's results folder lacks: trials, then tables."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from contextlib import nullcontext, suppress
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from arena_games.kernel.library import kernel_of
from arena_games.registry import game_class
from arena_server.tasks import task_group
from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.cluster.workers import Workers
from arena_tournament.hosting.deals import key_of_seed
from arena_tournament.hosting.host import HostSettings
from arena_tournament.launch.confinement import why_unconfined
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.league import League
from arena_tournament.model.table import TableInRound
from arena_tournament.run.bot_logs import BotLogs
from arena_tournament.run.lineup import Lineup, line_up, plan_of
from arena_tournament.run.private_paths import hidden_folders, private_paths
from arena_tournament.run.progress import LeagueProgress
from arena_tournament.run.recall import begin_run
from arena_tournament.run.trials import play_trials
from arena_tournament.schedule.in_turn import InTurn
from arena_tournament.schedule.passes import Backlog, Passes
from arena_tournament.schedule.scheduler import Scheduler
from arena_tournament.store.key import secret_key
from arena_tournament.store.reader import Results
from arena_tournament.store.watch import watching_folder
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.terminal import notify

if TYPE_CHECKING:
    from arena_tournament.remote.reception import Reception, RemoteOptions

#: How long blocks that are under way may run past the time limit.
_GRACE_SECONDS = 5.0

#: Plans tables on the line-ups, at least as far as the first that lacks a match, and returns the
#: scheduler of those without a remote bot. It may plan more tables later.
MakeScheduler = Callable[[Mapping[str, Lineup], Results], Scheduler]


def league_passes(lineups: Mapping[str, Lineup], results: Results) -> Scheduler:
    """Schedules the tables that the league file asks for, in passes, and its boards' stages."""
    backlogs = {}
    staged: dict[Hashable, Scheduler] = {}
    for name, lineup in lineups.items():
        if lineup.board.stages:
            # Imported here, so that a league without stages starts sooner.
            from arena_tournament.run.stage_rounds import StageRounds

            staged[name] = StageRounds(lineup, results)
            continue
        lineup.plan_league_tables(results)
        board = lineup.board
        missing = {key.table: ranges for key, ranges in lineup.missing_local.items()}
        backlogs[name] = Backlog(board.players, board.deals, missing, lineup.thinking)
    passes = Passes(backlogs, lambda name, table, numbers: lineups[name].block(table, numbers))
    if not staged:
        return passes
    return InTurn(staged | dict.fromkeys(backlogs, passes), lambda block: block.conditions.board)


def play_league(
    league: League,
    folder: Path,
    placement: Placement,
    time_limit: float | None = None,
    remote: "RemoteOptions | None" = None,
    make_scheduler: MakeScheduler = league_passes,
) -> None:
    """Plays what the folder lacks. A league with remote bots needs `remote`."""
    if placement.cluster is None:
        why_unconfined(league.settings.sandbox)
    for board in league.boards:
        # It warns if a kernel is missing, which nobody would hear from a worker.
        kernel_of(game_class(board.game))
    with StoreWriter(folder, league.name) as store:
        reception = None if remote is None else remote.reception(league, folder)
        run = LeagueRun(league, store, time_limit, reception, make_scheduler)
        if not run.needs_trials:
            run.plan_tables()
        if run.needs_workers:
            placement = placement.for_entries(league.entries)
            with_workers(placement, run.settings, run.archives, run.play)
        elif run.needs_remote_bots:
            asyncio.run(run.play(None))
        elif reception:
            reception.invite()


class LeagueRun:
    """One run of a league: it joins the line-ups, the schedulers, the workers and the store."""

    def __init__(
        self,
        league: League,
        store: StoreWriter,
        time_limit: float | None,
        reception: "Reception | None" = None,
        make_scheduler: MakeScheduler = league_passes,
    ) -> None:
        self._league, self._store, folder = league, store, store.folder
        self._reception, self._make_scheduler = reception, make_scheduler
        self.settings = HostSettings(league.settings.sandbox, hidden_folders(league, folder))
        self._deadline = monotonic() + (time_limit or inf)
        key = secret_key(folder) if league.seed is None else key_of_seed(league.seed)
        self.archives = folder / "snapshots"
        private = private_paths(league, folder) + (reception.secret_files if reception else [])
        lineups = line_up(league, self.archives, private, key, store.check_folder)
        store.check_folder()
        self._lineups = {lineup.board.name: lineup for lineup in lineups}
        self._scheduler: Scheduler | None = None
        self._table_ids: dict[str, dict[TableInRound, int]] = {}
        self._stored_extent: list[tuple[int, int]] = []
        self._logs = BotLogs(store, league.settings.lend_builtins)
        self.given = begin_run(lineups, store, private)

    @property
    def needs_trials(self) -> bool:
        return any(lineup.untried for lineup in self._lineups.values())

    @property
    def needs_workers(self) -> bool:
        return self.needs_trials or any(lineup.missing_local for lineup in self._lineups.values())

    @property
    def needs_remote_bots(self) -> bool:
        return any(lineup.missing_remote for lineup in self._lineups.values())

    def plan_tables(self) -> Scheduler:
        """Makes the scheduler, and stores its plan as the one that counts. Trials come first."""
        self._store.check_folder()
        with Results(self._store.folder) as results:
            self._scheduler = self._make_scheduler(self._lineups, results)
        for lineup in self._lineups.values():
            if ending := lineup.plan.ending:
                notify(ending)
        self._store_plan()
        return self._scheduler

    async def play(self, workers: Workers | None) -> None:
        reception = self._reception.open() if self._reception else nullcontext()
        async with watching_folder(self._store), reception:
            left = self._deadline + _GRACE_SECONDS - monotonic()
            with suppress(TimeoutError):
                async with asyncio.timeout(None if left == inf else left):
                    if workers is not None and self.needs_trials:
                        lineups = self._lineups.values()
                        await play_trials(self._league, lineups, workers, self._store, self._logs)
                    await self._play_tables(self._scheduler or self.plan_tables(), workers)
            if monotonic() > self._deadline:
                notify("The time limit is reached.")
            for logs in await workers.dismiss_bots() if workers else ():
                self._logs.append(logs)
        for name, lineup in self._lineups.items():
            if untried := lineup.plan.untried:
                notify(f"Still to finish their trial on {name}: {', '.join(untried)}.")
        self.given.warn_of_changes()

    async def _play_tables(self, scheduler: Scheduler, workers: Workers | None) -> None:
        lineups = self._lineups.values()

        def missing() -> int:
            return sum(lineup.missing_matches for lineup in lineups)

        def store_new_tables() -> None:
            if self._extent() != self._stored_extent:
                self._store_plan()
                progress.total = stored + missing()

        def on_result(block: Block, result: BlockResult) -> None:
            store_new_tables()
            self._store.add_result(self._table_id(block), block, result)
            self._logs.keep(result)
            progress.advance(block, result)

        async def play_local() -> None:
            if workers is not None:
                await Driver(scheduler, workers, on_result, self._deadline).run()
                store_new_tables()

        stored = sum(lineup.plan.planned_matches for lineup in lineups) - missing()
        with LeagueProgress(stored, stored + missing()) as progress:
            if self._reception is None:
                await play_local()
                return
            # Imported here to keep TLS out of the leagues that have no use for it.
            from arena_tournament.run.remote_tables import RemoteTables

            tables = RemoteTables(self._reception, self._lineups, self._next_fresh_deal)
            async with task_group() as group:
                others = group.create_task(play_local())
                self._logs.append(
                    await tables.play(
                        self.settings, self.archives, on_result, self._deadline, others
                    )
                )

    def _store_plan(self) -> None:
        plan = plan_of(self._league, self._store.folder, self._lineups.values(), self.given)
        tables = {name: lineup.tables for name, lineup in self._lineups.items()}
        self._table_ids = self._store.set_plan(plan, tables)
        self._stored_extent = self._extent()

    def _extent(self) -> list[tuple[int, int]]:
        """Gives a value that is cheap to find, and changes whenever a scheduler plans on."""
        lineups = self._lineups.values()
        return [(len(one.tables), one.cup.coming_matches if one.cup else 0) for one in lineups]

    def _table_id(self, block: Block) -> int:
        return self._table_ids[block.conditions.board][TableInRound(block.table, block.round)]

    def _next_fresh_deal(self, block: Block) -> int:
        return self._store.next_fresh_deal(self._table_id(block))
