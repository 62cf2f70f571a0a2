"""One tuning, from the bot's build to the check of its answer."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from arena_tournament.authoring.build import build_for
from arena_tournament.authoring.compare.comparison import broken_bot, take_snapshots
from arena_tournament.authoring.compare.stored import check_folder
from arena_tournament.authoring.host import hidden_by
from arena_tournament.authoring.status import Status, fault_warning
from arena_tournament.authoring.tuning import report
from arena_tournament.authoring.tuning.playing import RoundInPlay
from arena_tournament.authoring.tuning.rounds import Rounds, TuningRound
from arena_tournament.authoring.tuning.subject import Subject, find_subject
from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.cluster.workers import Workers
from arena_tournament.hosting.bots import conditions_of
from arena_tournament.hosting.deals import key_of_seed, table_key
from arena_tournament.hosting.given import Given
from arena_tournament.hosting.host import HostSettings
from arena_tournament.launch.confinement import why_unconfined, worth_a_warning
from arena_tournament.launch.janitor import Janitor
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.match import PlayedMatch
from arena_tournament.model.parameter import values_text
from arena_tournament.model.plan import PlanKind
from arena_tournament.run.disturbances import Disturbances
from arena_tournament.run.trials import find_breakdown
from arena_tournament.store.key import secret_key
from arena_tournament.store.logs import append_log
from arena_tournament.store.packing import unpack
from arena_tournament.store.reader import Results
from arena_tournament.store.watch import watching_folder
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.terminal import notify


@dataclass(frozen=True)
class Tuning:
    """What was asked for. Each bot is written as `compare` takes it."""

    bot: str
    game: str | None
    most_matches: int
    against: str | None = None
    #: The parameters to search. Empty: all that have a range.
    only: Sequence[str] = ()
    league: Path | None = None
    seed: str | None = None
    out: Path | None = None
    #: With neither workers nor an address, it plays in this process.
    placement: Placement = field(default_factory=Placement)


def run_tuning(tuning: Tuning) -> report.Outcome:
    """Builds the bots, searches and checks. Ctrl-C or SIGTERM gives the values so far."""
    out = tuning.out
    if out:
        check_folder(out)
    with closing(Janitor()) as janitor, ExitStack() as stack:
        subject = find_subject(
            tuning.bot, tuning.against, tuning.only, tuning.game, tuning.league, janitor.files
        )
        for entry in subject.entries:
            build_for(entry, subject.settings, tuning.league)
        store = None
        if out:
            store = stack.enter_context(StoreWriter(out, subject.title, PlanKind.COMPARISON))
        run = _Run(tuning, subject, store, (out or janitor.files) / "snapshots")
        try:
            run.play()
        except KeyboardInterrupt:
            return run.outcome()._replace(interrupted=True)
        return run.outcome()


class _Run:
    def __init__(
        self, tuning: Tuning, subject: Subject, store: StoreWriter | None, snapshots: Path
    ) -> None:
        self._tuning, self._subject, self._store = tuning, subject, store
        self._snapshots, seed = snapshots, tuning.seed
        self._archives = take_snapshots(subject.entries, snapshots, tuning.out, tuning.league)
        self._conditions = conditions_of(subject.board, subject.settings, seed)
        if seed is not None:
            self._key = key_of_seed(seed)
        else:
            self._key = secret_key(store.folder) if store else secrets.token_bytes(16)
        directions = table_key(self._key, self._conditions, (), "directions")
        has_opponent = subject.opponent is not None
        self._rounds = Rounds(subject.start, tuning.most_matches, has_opponent, directions)
        if store:
            with Results(store.folder) as results:
                self._given = Given(store.folder, results.plan.given, [store.folder], writer=True)
        self._current: RoundInPlay | None = None
        self._faults: Counter[str] = Counter()
        self._told_of_faults: set[str] = set()
        self._disturbances, self._status = Disturbances(), Status(least_silence=30)
        self._seconds_a_match = 0.0

    def outcome(self) -> report.Outcome:
        return report.Outcome(self._subject, self._rounds, self._played, dict(self._faults))

    def play(self) -> None:
        tuning, settings = self._tuning, self._subject.settings
        notify(report.heading(self._subject, self._rounds))
        self._advance()
        if self._played:
            notify(f"{tuning.out} already holds {self._played:,} of these matches.")
        if self._current is None:
            return
        if worth_a_warning(problem := why_unconfined(settings.sandbox)):
            notify(f"warning: the bots run without the sandbox, because {problem}.")
        private = (tuning.out.resolve(),) if tuning.out else ()
        with self._status:
            with_workers(
                tuning.placement.for_entries(self._subject.entries),
                HostSettings(settings.sandbox, private + hidden_by(tuning.league)),
                self._snapshots,
                self._play_rounds,
                in_process=tuning.placement == Placement(),
            )
        self._disturbances.tell_of_deaths()
        if self._store:
            self._given.warn_of_changes()

    @property
    def _played(self) -> int:
        return self._rounds.matches + (self._current.played if self._current else 0)

    def _advance(self) -> None:
        """Goes on to the first round that lacks a match."""
        while True:
            if over := self._current:
                if over.missing:
                    return
                self._current = None
                self._rounds.take(over.plan, over.results)
                self._faults[over.plan.round.series] += over.faults
            if (plan := self._rounds.next_round()) is None:
                return
            self._current = self._set_up(plan)
            if self._store:
                self._current.recall(self._store, self._given)

    def _set_up(self, plan: TuningRound) -> RoundInPlay:
        return RoundInPlay(plan, self._subject, self._archives, self._conditions, self._key)

    async def _play_rounds(self, workers: Workers) -> None:
        async with watching_folder(self._store) if self._store else nullcontext():
            await self._try_bots(workers)
            while current := self._current:
                self._keep_logs(report.log_lines(current))
                await Driver(current.scheduler(self._seconds_a_match), workers, self._take).run()
                if current.missing:
                    raise ArenaError(f"{current.missing:,} of the matches could not be played")
                # No variant plays again, so its processes would only take up memory.
                for logs in await workers.dismiss_bots():
                    self._keep_logs(logs)
                self._advance()
                if not current.plan.is_check:
                    self._status.say(report.round_line(self._rounds))

    async def _try_bots(self, workers: Workers) -> None:
        """Stops for a bot that does not work, against which any values would look alike."""
        trial = self._set_up(self._rounds.trial())

        def judge(block: Block, result: BlockResult) -> None:
            matches = list(unpack(result.packed))
            self._seconds_a_match = max(result.thinking) / len(matches)
            for slot, name in enumerate(block.slots):
                if breakdown := find_breakdown(matches, slot, must_always_start=True):
                    lends = block.bots[slot].lend_builtins
                    broken.append(broken_bot(name, breakdown, trial.entries[name].program, lends))

        broken: list[ArenaError] = []
        await Driver(trial.as_trial(), workers, judge).run()
        if broken:
            raise broken[0]

    def _take(self, block: Block, result: BlockResult) -> None:
        assert self._current is not None
        matches = self._current.take(block, result, self._store)
        self._seconds_a_match = sum(result.thinking) / 2 / len(matches)
        self._keep_logs(result.logs)
        self._disturbances.take(result)
        if result.faults:
            self._warn_of_faults(block, matches, self._current)
        self._status.update(lambda: report.status_line(self._rounds, self._played))

    def _warn_of_faults(
        self, block: Block, matches: Sequence[PlayedMatch], current: RoundInPlay
    ) -> None:
        """Tells of the first fault of each kind, with the values that led to it."""
        for match in matches:
            for fault in match.record.faults:
                if fault.kind not in self._told_of_faults:
                    self._told_of_faults.add(fault.kind)
                    entry = current.entries[block.slots[match.seats[fault.seat].slot]]
                    bot = ":".join(filter(None, [entry.name, values_text(entry.params)]))
                    notify(fault_warning(bot, fault, match.diagnoses[fault.seat].evidence))

    def _keep_logs(self, logs: Mapping[str, str]) -> None:
        if self._store:
            self._store.check_folder()
            for name, text in logs.items():
                append_log(self._store.folder, name, text)
