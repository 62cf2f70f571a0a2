"""One comparison, from the bots' builds to the verdict."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from arena_server.evidence import with_evidence
from arena_tournament.authoring.build import build_for
from arena_tournament.authoring.compare.duel import Duel, set_up_duel
from arena_tournament.authoring.compare.progress import ComparisonProgress
from arena_tournament.authoring.compare.scheduler import UntilDecided
from arena_tournament.authoring.compare.stored import check_folder, open_stored_comparison
from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.authoring.host import hidden_by
from arena_tournament.authoring.status import quoted_log
from arena_tournament.cluster.driver import Driver, OnResult
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.cluster.workers import Workers
from arena_tournament.hosting.bots import bot_of, conditions_of
from arena_tournament.hosting.deals import key_of_seed, table_key
from arena_tournament.hosting.host import HostSettings
from arena_tournament.launch.confinement import why_unconfined, worth_a_warning
from arena_tournament.launch.janitor import Janitor
from arena_tournament.launch.machine import machine_failures
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.launch.withheld import with_withheld_note
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Entry, Program
from arena_tournament.ratings.sequential import Hypotheses, SequentialTest
from arena_tournament.run.disturbances import Disturbances
from arena_tournament.run.trials import TRIAL_MATCHES, Breakdown
from arena_tournament.store.key import secret_key
from arena_tournament.store.logs import append_log
from arena_tournament.store.watch import watching_folder
from arena_tournament.text.terminal import notify


@dataclass(frozen=True)
class Comparison:
    """What was asked for. Each bot is written as `find_bot` reads it."""

    bots: tuple[str, str]
    game: str | None
    hypotheses: Hypotheses
    most_matches: int
    league: Path | None = None
    paired: bool = True
    seed: str | None = None
    out: Path | None = None
    #: None: in this process, without Ray.
    workers: int | None = None
    #: Whether `seed` deals the same cards, to the same seats, whichever bots play.
    same_deals: bool = False


def run_comparison(comparison: Comparison) -> tuple[Duel, Tally]:
    """Builds the two bots and plays them.

    Ctrl-C or SIGTERM during play gives the tally so far, marked as interrupted.
    """
    if comparison.out:
        check_folder(comparison.out)
    with closing(Janitor()) as janitor:
        duel = set_up_duel(
            comparison.bots,
            comparison.game,
            comparison.league,
            comparison.paired,
            janitor.files,
            in_order=comparison.same_deals,
        )
        for entry in duel.entries:
            build_for(entry, duel.settings, comparison.league)
        names = duel.entries[0].name, duel.entries[1].name
        tally = Tally(names, SequentialTest(comparison.hypotheses), comparison.most_matches // 2)
        tally.slots_in_order = comparison.same_deals
        try:
            _play(comparison, duel, tally, (comparison.out or janitor.files) / "snapshots")
        except KeyboardInterrupt:
            tally.interrupted = True
    return duel, tally


def _play(comparison: Comparison, duel: Duel, tally: Tally, snapshots: Path) -> None:
    out, seed = comparison.out, comparison.seed
    private = (out.resolve(),) if out else ()
    entries = sorted(duel.entries, key=lambda entry: entry.identity or entry.name)
    archives = take_snapshots(entries, snapshots, out, comparison.league)
    bots = [
        bot_of(entry, duel.board.game, duel.settings, archive)
        for entry, archive in zip(entries, archives, strict=True)
    ]
    versions, specs = zip(*bots, strict=True)
    conditions = conditions_of(duel.board, duel.settings, seed)
    if len({(v.version, repr(v.grants)) for v in versions}) == 1:
        notify("warning: the two bots are the same version, so any difference is chance.")

    with ExitStack() as stack:
        stored = out and stack.enter_context(
            open_stored_comparison(out, tally, conditions, versions, specs)
        )
        if stored:
            versions = stored.versions
        if tally.matches:
            notify(f"{out} already holds {tally.matches:,} of these matches.")
        if tally.finished:
            return
        if worth_a_warning(problem := why_unconfined(duel.settings.sandbox)):
            notify(f"warning: the bots run without the sandbox, because {problem}.")
        if stored:
            stored.store.check_folder()
        unseeded_key = secret_key(out) if out else secrets.token_bytes(16)
        league_key = unseeded_key if seed is None else key_of_seed(seed)
        key = table_key(league_key, conditions, () if comparison.same_deals else versions)
        numbers = range(tally.matches, 2 * tally.most_pairs)
        whole = Block(conditions, specs, key, numbers, duel.settings.batch)
        disturbances = Disturbances()
        stack.callback(disturbances.tell_of_deaths)
        progress = stack.enter_context(ComparisonProgress(duel, tally))

        def on_counted(block: Block, result: BlockResult) -> None:
            if stored:
                stored.add(block, result)
            progress.update()

        def keep_logs(logs: Mapping[str, str]) -> None:
            if stored:
                stored.store.check_folder()
                for name, text in logs.items():
                    append_log(stored.store.folder, name, text)

        def on_played(block: Block, result: BlockResult) -> None:
            keep_logs(result.logs)
            disturbances.take(result)
            tally.uncharged_deaths = dict(disturbances.deaths)

        async def play(workers: Workers) -> None:
            async with watching_folder(stored.store) if stored else nullcontext():
                await play_until_finished(workers, whole, tally, on_counted, on_played, entries)
                for logs in await workers.dismiss_bots():
                    keep_logs(logs)

        with_workers(
            Placement(comparison.workers).for_entries(entries),
            HostSettings(duel.settings.sandbox, private + hidden_by(comparison.league)),
            snapshots,
            play,
            in_process=comparison.workers is None,
        )


def take_snapshots(
    entries: Sequence[Entry], folder: Path, out: Path | None, league: Path | None
) -> list[Path | None]:
    """Takes the snapshot of each bot that has files, without the results and the league file."""
    excluded = list(filter(None, [out and out.resolve(), league]))
    with nullcontext() if out else machine_failures(folder.parent):
        return [take_snapshot(e.program, folder, excluded) if e.program else None for e in entries]


def broken_bot(
    name: str, breakdown: Breakdown, program: Program | None, lend_builtins: bool
) -> ArenaError:
    fault = breakdown.fault
    message = with_withheld_note(program, lend_builtins, fault.message, fault.log)
    message = with_evidence(message, breakdown.evidence)
    how = f"faulted in all of its first {TRIAL_MATCHES} matches: " if breakdown.started else ""
    return ArenaError(f"{name} {how}{message}{quoted_log(fault)}")


async def play_until_finished(
    workers: Workers,
    whole: Block,
    tally: Tally,
    on_counted: OnResult,
    on_played: OnResult = lambda block, result: None,
    entries: Sequence[Entry] = (),
) -> None:
    """Plays until the tally is finished.

    `on_counted` gets the blocks that count, in the order dealt, and `on_played` each as it ends.
    """
    scheduler = UntilDecided(whole, tally)

    def on_result(block: Block, result: BlockResult) -> None:
        on_played(block, result)
        while scheduler.counted:
            on_counted(*scheduler.counted.popleft())

    await Driver(scheduler, workers, on_result).run()
    if scheduler.broken:
        name, breakdown = scheduler.broken
        program = next((entry.program for entry in entries if entry.name == name), None)
        raise broken_bot(name, breakdown, program, all(bot.lend_builtins for bot in whole.bots))
    if not tally.finished:
        raise ArenaError(
            f"the comparison is incomplete: match {tally.matches + 1:,} was not played"
        )
