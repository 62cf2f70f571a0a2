"""Plays what a league's results folder lacks: trials, then tables."""

import asyncio
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from arena_tournament.cluster.driver import Workers, play_blocks
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.hosting.deals import key_of_seed, table_key
from arena_tournament.hosting.host import HostSettings, why_unconfined
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.league import League
from arena_tournament.model.plan import Plan
from arena_tournament.model.table import Table
from arena_tournament.run import trials
from arena_tournament.run.lineup import hidden_folders, line_up, private_paths
from arena_tournament.run.progress import LeagueProgress
from arena_tournament.schedule.passes import Backlog, in_passes
from arena_tournament.store.key import secret_key
from arena_tournament.store.logs import append_log
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.terminal import notify

if TYPE_CHECKING:
    from arena_tournament.remote.reception import Reception, RemoteOptions

#: How long blocks that are under way may run past the time limit.
_GRACE_SECONDS = 5.0


def run_league(
    league: League,
    folder: Path,
    placement: Placement,
    time_limit: float | None = None,
    remote: "RemoteOptions | None" = None,
) -> None:
    """A league with remote bots needs `remote`. Others do not even import what that takes."""
    if placement.ray_address is None:
        why_unconfined(league.settings.sandbox)
    with StoreWriter(folder, league.name) as store:
        reception = None if remote is None else remote.reception(league, folder)
        run = LeagueRun(league, store, time_limit, reception)
        if not run.has_work():
            if reception:
                reception.invite()
        elif run.needs_workers():
            with_workers(
                placement.for_entries(league.entries), run.settings, run.archives, run.play
            )
        else:
            asyncio.run(run.play(None))


class LeagueRun:
    def __init__(
        self,
        league: League,
        store: StoreWriter,
        time_limit: float | None,
        reception: "Reception | None" = None,
    ) -> None:
        self._league, self._store, folder = league, store, store.folder
        self._reception = reception
        self.settings = HostSettings(league.settings.sandbox, hidden_folders(league, folder))
        self._deadline = monotonic() + (time_limit or inf)
        self._key = secret_key(folder) if league.seed is None else key_of_seed(league.seed)
        self.archives = folder / "snapshots"
        private = private_paths(league, folder) + (reception.secret_files if reception else [])
        lineups = line_up(league, self.archives, private)
        self._lineups = {lineup.board.name: lineup for lineup in lineups}
        self._table_ids: dict[str, dict[Table, int]] = {}
        self._told_of_sandbox = league.settings.sandbox == "none"
        with Results(folder) as results:
            for lineup in lineups:
                lineup.recall_trials(results)

    def has_work(self) -> bool:
        if any(lineup.untried for lineup in self._lineups.values()):
            return True
        self._schedule()
        return any(lineup.missing for lineup in self._lineups.values())

    def needs_workers(self) -> bool:
        return any(lineup.untried or lineup.missing_local for lineup in self._lineups.values())

    async def play(self, workers: Workers | None) -> None:
        async with self._reception.open() if self._reception else nullcontext():
            await self._play_in_time(workers)

    async def _play_in_time(self, workers: Workers | None) -> None:
        left = self._deadline + _GRACE_SECONDS - monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(None if left == inf else left):
                if workers is not None and not self._table_ids:
                    await self._play_trials(workers)
                    self._schedule()
                await self._play_tables(workers)
        if monotonic() > self._deadline:
            notify("The time limit is reached.")

    async def _play_trials(self, workers: Workers) -> None:
        def on_result(block: Block, result: BlockResult) -> None:
            lineup, name = self._lineups[block.conditions.board], block.bots[trials.SLOT].name
            self._take_notes(result, f"[arena] trial on {lineup.board.name}, which is not stored\n")
            if withdrawal := trials.judge_trial(block, result):
                notify(f"{name} is withdrawn from {lineup.board.name}: {withdrawal.reason}")
                lineup.withdraw(withdrawal)
            else:
                lineup.thinking[name] = result.thinking[trials.SLOT] / trials.TRIAL_MATCHES
                entrant = lineup.bots[name].entrant
                self._store.pass_trial(lineup.conditions, entrant, lineup.thinking[name])

        blocks = [
            trials.trial_block(self._key, lineup.conditions, bot)
            for lineup in self._lineups.values()
            for bot in lineup.untried
        ]
        notify(f"Trying each new bot in {trials.TRIAL_MATCHES} unrated matches.")
        await play_blocks(workers, blocks, on_result)

    def _schedule(self) -> None:
        with Results(self._store.folder) as results:
            for lineup in self._lineups.values():
                lineup.schedule(results)
                if not lineup.tables:
                    notify(f"Too few bots are left on {lineup.board.name} to fill a table.")
        plan = Plan(self._league.name, tuple(lineup.plan for lineup in self._lineups.values()))
        tables = {name: lineup.tables for name, lineup in self._lineups.items()}
        self._table_ids = self._store.set_plan(plan, tables)

    async def _play_tables(self, workers: Workers | None) -> None:
        lineups = self._lineups
        backlogs = {
            name: Backlog(
                lineup.board.players, lineup.board.deals, lineup.missing_local, lineup.thinking
            )
            for name, lineup in lineups.items()
        }

        def blocks(workers: Workers) -> Iterator[Block]:
            for board, table, numbers in in_passes(backlogs, workers.__len__):
                if monotonic() > self._deadline:
                    return
                yield self._block(board, table, numbers)

        def on_result(block: Block, result: BlockResult) -> None:
            self._keep(block, result)
            matches = len(block.numbers)
            backlogs[block.conditions.board].observe(
                block.table, matches, result.seconds, result.thinking
            )
            progress.advance(matches, result.faults)

        def on_remote_result(block: Block, result: BlockResult) -> None:
            self._keep(block, result)
            progress.advance(len(block.numbers), result.faults)

        async def play_local() -> None:
            if workers is not None:
                await play_blocks(workers, blocks(workers), on_result)

        total = sum(lineup.plan.planned_matches for lineup in lineups.values())
        missing = sum(lineup.missing_matches for lineup in lineups.values())
        with LeagueProgress(total - missing, total) as progress:
            if self._reception is None:
                await play_local()
                return
            from arena_tournament.run.remote_tables import RemoteTables

            tables = RemoteTables(
                self._reception, lineups, self._store, self._table_ids, self._key, on_remote_result
            )
            await tables.play_beside(play_local, self.settings, self.archives, self._deadline)

    def _block(self, board: str, table: Table, numbers: range) -> Block:
        lineup = self._lineups[board]
        entrants, specs = zip(*(lineup.bots[name] for name in table), strict=True)
        key = table_key(self._key, lineup.conditions, entrants)
        return Block(lineup.conditions, specs, key, numbers, self._league.settings.batch)

    def _keep(self, block: Block, result: BlockResult) -> None:
        table = self._table_ids[block.conditions.board][block.table]
        self._store.add_blocks([(table, block.numbers.start, not result.unconfined, result.packed)])
        self._take_notes(result)

    def _take_notes(self, result: BlockResult, heading: str = "") -> None:
        for name, text in result.logs.items():
            if not name.startswith(trials.OPPONENT_PREFIX):
                append_log(self._store.folder, name, heading + text)
        if result.unconfined and not self._told_of_sandbox:
            self._told_of_sandbox = True
            notify(
                f"warning: bots run WITHOUT the sandbox, because {result.unconfined}. They can "
                "read your files and the results, and use the network."
            )
