"""A contest whose ladder plays on a thread of this process, with real bots and without Ray."""

import asyncio
import json
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from testbed.processes import wait_for

from arena_tournament.cluster.local_workers import LocalWorkers
from arena_tournament.contest.ladder.news import NewsReader
from arena_tournament.contest.ladder.open_league import OpenLeague
from arena_tournament.contest.ladder.run import LadderRun
from arena_tournament.contest.receiving import receive
from arena_tournament.contest.roster import open_contest
from arena_tournament.hosting.given import unnumbered
from arena_tournament.hosting.host import Host
from arena_tournament.league.league_file import read_league
from arena_tournament.reporting.ladder import LadderReader
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams

ANY_MOVE = "from arena_bots import run\nrun(lambda turn: turn.rng.choice(turn.legal_actions))\n"
#: It hands its matches to the opponent by an illegal move, in every other one or so.
CARELESS = (
    "from arena_bots import run\n"
    "run(lambda t: 'pass' if t.rng.random() < 0.1 else t.rng.choice(t.legal_actions))\n"
)


class LocalContest:
    def __init__(self, folder, **keys):
        self.file, self.folder = folder / "league.yaml", folder / "results" / "league"
        self._keys = {
            "contest": {},
            "sandbox": "auto",
            "move_time": "20s",
            "start_time": "120s",
            "games": [{"game": "hanamikoji", "deals": 3}],
        }
        self.edit(**keys)
        self.database = open_contest(read_league(self.file), self.folder)
        self.teams, self.submissions = Teams(self.database), Submissions(self.database)
        self._playing = None

    def edit(self, **keys):
        self._keys |= keys
        draft = self.file.with_suffix(".new")
        draft.write_text(json.dumps(self._keys))
        draft.rename(self.file)

    def hand_in(self, team, source):
        """Queues a Python file, as an upload does."""
        file = self.file.with_name("bot.py")
        file.write_text(source)
        now = datetime.now(UTC)
        return receive(self.database, self.teams.enter(team), file, file.name, True, now)

    def accepted(self, team, source):
        key = self.hand_in(team, source).id
        self.wait_for(lambda: self.submissions.by_id(key).status not in ("queued", "building"))
        submission = self.submissions.by_id(key)
        assert submission.status == "accepted", submission.reason
        return submission

    def boards(self):
        try:
            with Results(self.folder) as results:
                return LadderReader().read(results)
        except NoResultsError:
            return ()

    def wait_for(self, condition):
        def holds():
            if self._playing.done():
                self._playing.result()
                assert condition(), "the ladder has ended"
            return condition()

        wait_for(holds, "the ladder")

    def at_rest(self, **playing):
        """Waits until all rests, with these submissions on the first board (None: no such team)."""

        def rests():
            with suppress(NoResultsError), Results(self.folder) as results:
                boards = results.plan.boards
                if not boards or any(board.ladder.state != "resting" for board in boards):
                    return False
                versions = {one.name: unnumbered(one).version for one in boards[0].entrants}
                return all(versions.get(t) == (one and one.snapshot) for t, one in playing.items())

        self.wait_for(rests)
        return self.boards()[0]

    @contextmanager
    def playing(self):
        """Runs the ladder meanwhile, and yields a future that is done once it has closed."""
        league, started = read_league(self.file), Future()
        open_contest(league, self.folder)

        async def play():
            started.set_result((asyncio.get_running_loop(), asyncio.current_task()))
            with suppress(asyncio.CancelledError), LadderWriter(self.folder, league.name) as store:
                news = NewsReader(league, self.database)
                run = LadderRun(OpenLeague(league), self.database, store, news)
                async with Host(run.settings) as host:
                    await run.play(LocalWorkers(host, run.entrants.archives, 2))

        with ThreadPoolExecutor(1) as thread:
            self._playing = thread.submit(asyncio.run, play())
            loop, task = started.result()
            try:
                yield self._playing
            finally:
                with suppress(RuntimeError):
                    loop.call_soon_threadsafe(task.cancel)
            self._playing.result()
