"""One run of a ladder: it joins its entrants, scheduler, judge, workers and store."""

import asyncio
import time

from arena_server.tasks import task_group
from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.workers import Workers
from arena_tournament.contest.intake.threads import in_thread
from arena_tournament.contest.judging import Judge
from arena_tournament.contest.ladder.challenges import ChallengePlay
from arena_tournament.contest.ladder.entrants import Entrants
from arena_tournament.contest.ladder.news import News, NewsReader
from arena_tournament.contest.ladder.open_league import OpenLeague
from arena_tournament.hosting.host import HostSettings
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.contest import Status, Submission
from arena_tournament.model.ladder import CHALLENGE, LADDER, LadderState
from arena_tournament.run.bot_logs import BotLogs
from arena_tournament.run.private_paths import hidden_folders
from arena_tournament.run.trials import play_trials
from arena_tournament.schedule.ladder import LadderScheduler
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.store.watch import watching_folder
from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import notify

SECONDS_BETWEEN_LOOKS = 0.2
#: Once the last submission is judged, the ladder plays on for at most so long to rate it.
CLOSING_SECONDS = 60.0
#: An upload that came just in time takes a moment to be queued.
_QUEUEING_SECONDS = 1.0
_SECONDS_TO_FORGET_LOSSES = 600.0


class LadderRun:
    """Plays and judges until the contest has closed, or it is cancelled."""

    def __init__(
        self, opened: OpenLeague, contest: ContestDatabase, store: LadderWriter, news: NewsReader
    ) -> None:
        self._contest, self._store, self._news = contest, store, news
        self._league = league = opened.league
        self.settings = HostSettings(league.settings.sandbox, hidden_folders(league, store.folder))
        self._submissions = Submissions(contest)
        self.entrants = entrants = Entrants(opened, store, self._submissions)
        fields = {name: board.field for name, board in entrants.boards.items()}
        self._scheduler = LadderScheduler(fields, entrants, store.last_round(LADDER))
        self._challenges = ChallengePlay(contest, entrants, self._scheduler)
        self._logs = BotLogs(store, league.settings.lend_builtins)
        self._states: dict[str, LadderState] = {}
        self._judged_since: float | None = None
        self._played = 0

    async def play(self, workers: Workers) -> None:
        async with watching_folder(self._store):
            entrants = self.entrants
            if any(lineup.untried for lineup in entrants.lineups):
                await play_trials(self._league, entrants.lineups, workers, self._store, self._logs)
            entrants.seat()
            async with task_group() as group:
                judge = Judge(self._league, self._contest, workers, self._tell_of)
                driver = Driver(self._scheduler, workers, self._take_result, on_idle=lambda: None)
                # The teams come first, or the house bots would have a ladder of their own.
                await self._take_in(await in_thread(self._news.latest))
                tasks = group.create_task(judge.run()), group.create_task(driver.run())
                await self._follow_until_closed(judge, driver)
                for task in tasks:
                    task.cancel()
            await self._take_in(await in_thread(self._news.latest))
            self._challenges.close()
            self._store.set_ladder(entrants.plan(dict.fromkeys(self._states, LadderState.CLOSED)))
            for logs in await workers.dismiss_bots():
                self._logs.append(logs)
        entrants.given.warn_of_changes()

    async def _follow_until_closed(self, judge: Judge, driver: Driver) -> None:
        seen, forgotten_at = None, time.monotonic()
        while True:
            if (news := await asyncio.to_thread(self._news.latest)) is not seen:
                judge.wake()
            seen = news
            if time.monotonic() - forgotten_at > _SECONDS_TO_FORGET_LOSSES:
                forgotten_at = time.monotonic()
                self._scheduler.forget_losses()
            has_changed = await self._take_in(news)
            if self._challenges.start_next(news.challenges) or has_changed:
                driver.wake()
            if await self._is_over(news):
                return
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)

    async def _take_in(self, news: News) -> bool:
        """Follows the teams and the boards' states, and stores the plan if they have changed."""
        has_changed = await self.entrants.follow(news.playing)
        states = {
            name: LadderState.RESTING if self._scheduler.is_settled(name) else LadderState.PLAYING
            for name in self.entrants.boards
        }
        if not has_changed and states == self._states:
            return False
        self._states = states
        self._store.set_ladder(self.entrants.plan(states))
        if self._played and LadderState.PLAYING not in states.values():
            notify(f"The ladder rests, after {counted(self._played, 'match', 'matches')}.")
            self._played = 0
        return True

    async def _is_over(self, news: News) -> bool:
        is_open = news.seconds_closed < _QUEUEING_SECONDS
        if is_open or len(await asyncio.to_thread(self._submissions.due, time.time())):
            self._judged_since = None
            return False
        if self._judged_since is None:
            # One more look, which finds what the last verdict changed.
            self._judged_since = time.monotonic()
            return False
        is_idle = LadderState.PLAYING not in self._states.values() and not self._challenges.is_busy
        return is_idle or time.monotonic() - self._judged_since > CLOSING_SECONDS

    def _take_result(self, block: Block, result: BlockResult) -> None:
        self._store.add_round(self.entrants.table_of(block), block, result)
        self._logs.keep(result)
        if block.round.series == CHALLENGE:
            self._challenges.take_result(block, result)
        else:
            self._played += len(block.numbers)

    def _tell_of(self, judged: Submission) -> None:
        team = Teams(self._contest).by_id(judged.team).name
        if judged.status is Status.ACCEPTED:
            notify(f"{team}: {judged.file} is accepted as version {judged.version}.")
        elif judged.status is Status.REJECTED:
            notify(f"{team}: {judged.file} is rejected: {judged.reason.splitlines()[0]}")
