"""Judges the submissions that wait, and records each verdict."""

import asyncio
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from arena_server.tasks import task_group
from arena_tournament.building.failures import RegistryError
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.cluster.workers import Workers, failure_text
from arena_tournament.contest.intake.assessment import Assessment
from arena_tournament.contest.intake.build_places import BuildPlaces
from arena_tournament.contest.intake.claims import (
    Claim,
    claim_next,
    judging_for_all,
    someone_judges_for_all,
)
from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.contest.intake.threads import in_thread
from arena_tournament.hosting.host import HostSettings
from arena_tournament.launch.confinement import why_unconfined, worth_a_warning
from arena_tournament.model.contest import Status, Submission
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import League
from arena_tournament.run.private_paths import hidden_folders
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.submissions import Submissions
from arena_tournament.text.terminal import notify

OnJudged = Callable[[Submission], None]

_SECONDS_BETWEEN_LOOKS = 0.5
#: Those that wait for a place to build in count only against the second, or they would hold up
#: the bots that need no build.
_MOST_AT_WORK, _MOST_CLAIMED = 6, 48
_FIRST_DELAY, _LONGEST_DELAY = 15, 15 * 60
#: For a failure that may be the submission's doing after all.
_MOST_DOUBTFUL_TRIES = 8


class Judge:
    """Judges submissions on the caller's workers, several at once.

    `on_judged` hears of each that is accepted, rejected or queued again, once that is stored.
    """

    def __init__(
        self,
        league: League,
        contest: ContestDatabase,
        workers: Workers,
        on_judged: OnJudged = lambda submission: None,
    ) -> None:
        self._league, self._contest, self._workers = league, contest, workers
        self._on_judged, self._submissions = on_judged, Submissions(contest)
        self._places = BuildPlaces(workers)
        self._changed = asyncio.Event()
        self._claimed = 0

    def wake(self) -> None:
        """Makes it look for new submissions at once."""
        self._changed.set()

    async def run(self) -> None:
        """Judges whatever any command queues, until it is cancelled."""
        with judging_for_all(self._contest):
            await self._run(until_done=False)

    async def run_until_done(self) -> None:
        """Returns when no submission is due, here or in another process."""
        await self._run(until_done=True)

    async def judge(self, submission: Submission) -> Submission:
        """Unpacks, tidies, builds and tries a claimed submission, and stores what came of it."""
        assessment = Assessment(self._league, self._contest, submission)
        try:
            await assessment.run(self._workers, self._places)
        except RejectionError as error:
            judged = assessment.verdict(Status.REJECTED, str(error))
        except Exception as error:
            # Whatever one submission does to us, the others must still be judged.
            judged = self._after_our_failure(assessment, error)
        else:
            judged = assessment.verdict(Status.ACCEPTED)
        if judged.status is not Status.QUEUED:
            return await in_thread(self._submissions.record, judged)
        delay = min(_FIRST_DELAY * 2 ** min(judged.postponed, 10), _LONGEST_DELAY)
        return await in_thread(self._submissions.postpone, judged, time.time() + delay)

    def _after_our_failure(self, assessment: Assessment, error: Exception) -> Submission:
        submission, cause = assessment.submission, failure_text(error)
        notify(f"warning: {submission.file} could not be judged: {cause}")
        certain = isinstance(error, ArenaError | OSError)
        if isinstance(error, RegistryError):
            certain = error.certain
        if certain or submission.postponed + 1 < _MOST_DOUBTFUL_TRIES:
            reason = f"it will be tried again, since this is no fault of the bot's: {cause}"
            return assessment.verdict(Status.QUEUED, reason)
        reason = f"{_MOST_DOUBTFUL_TRIES} tries at judging it failed; tell the organiser: {cause}"
        return assessment.verdict(Status.REJECTED, reason)

    async def _run(self, until_done: bool) -> None:
        async with task_group() as group:
            while True:
                self._changed.clear()
                if self._has_room() and (claim := await in_thread(claim_next, self._contest)):
                    self._start(claim, group)
                    continue
                idle = until_done and not self._claimed
                if idle and not await in_thread(self._submissions.due, time.time()):
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(_SECONDS_BETWEEN_LOOKS):
                        await self._changed.wait()

    def _has_room(self) -> bool:
        at_work = self._claimed - self._places.wanted
        return at_work < _MOST_AT_WORK and self._claimed < _MOST_CLAIMED

    def _start(self, claim: Claim, group: asyncio.TaskGroup) -> None:
        async def work() -> None:
            self._on_judged(await self.judge(claim.submission))

        def finish(task: object) -> None:
            claim.lock.close()
            self._claimed -= 1
            self.wake()

        self._claimed += 1
        group.create_task(work()).add_done_callback(finish)


def judge_waiting(
    league: League,
    contest: ContestDatabase,
    on_judged: OnJudged = lambda submission: None,
    awaited: Collection[int] | None = None,
) -> None:
    """Returns when every submission that waits has had a try: by a running ladder, or else here.

    With `awaited`, it does not wait for a ladder to judge those with other ids.
    """
    submissions = Submissions(contest)
    submissions.hasten()
    waiting = {submission.id for submission in submissions.waiting()}
    if awaited is not None and someone_judges_for_all(contest):
        waiting.intersection_update(awaited)
    if waiting and someone_judges_for_all(contest):
        notify("The ladder is running, so it judges them.")
    while waiting and someone_judges_for_all(contest):
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        done = waiting - {submission.id for submission in submissions.due(time.time())}
        for submission in filter(None, map(submissions.by_id, sorted(done))):
            on_judged(submission)
        waiting -= done
    if not waiting:
        return
    if worth_a_warning(unconfined := why_unconfined(league.settings.sandbox)):
        notify(f"warning: submissions are built and tried WITHOUT the sandbox: {unconfined}.")
    with_workers(
        Placement(),
        HostSettings(league.settings.sandbox, hidden_folders(league, contest.folder)),
        contest.folder / "snapshots",
        lambda workers: Judge(league, contest, workers, on_judged).run_until_done(),
        in_process=True,
    )
