"""A ladder's whole life: it plays while its contest is open, and then makes way for the final."""

import time

from arena_games.kernel.library import kernel_of
from arena_games.registry import game_class
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.contest.judging import judge_waiting
from arena_tournament.contest.ladder.news import NewsReader
from arena_tournament.contest.ladder.open_league import OpenLeague
from arena_tournament.contest.ladder.run import SECONDS_BETWEEN_LOOKS, LadderRun
from arena_tournament.launch.confinement import why_unconfined
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import League
from arena_tournament.model.plan import PlanKind
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.lock import is_running
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.text.terminal import notify


class StandingLadder:
    """A contest's ladder. Making one raises whatever would keep it from starting."""

    def __init__(self, league: League, contest: ContestDatabase, placement: Placement) -> None:
        self._league, self._contest, self._folder = league, contest, contest.folder
        self._placement = placement.for_entries(league.entries) if league.entries else placement
        self._opened, self._news = OpenLeague(league), NewsReader(league, contest)
        if placement.cluster is None:
            why_unconfined(league.settings.sandbox)
        if self._is_open() and is_running(self._folder):
            raise ArenaError(f"another run or ladder is using {self._folder}; stop it first")
        self._opened.warn_of_unknown_bots([team.name for team in Teams(contest).all()])
        for board in league.boards:
            # It warns if a kernel is missing, which nobody would hear from a worker.
            kernel_of(game_class(board.game))

    def stand(self) -> None:
        """Goes on until it is interrupted."""
        if self._is_open() or self._was_left_open():
            self.play()
        while True:
            notify(f"The contest has closed. Play its final: tournament run {self._league.path}")
            self._wait_while_closed()
            notify("The contest is open again.")
            self.play()

    def play(self) -> None:
        """Plays until the contest has closed, and lets go of the folder and the workers."""
        with LadderWriter(self._folder, self._league.name) as store:
            run = LadderRun(self._opened, self._contest, store, self._news)
            with_workers(self._placement, run.settings, run.entrants.archives, run.play)

    def _is_open(self) -> bool:
        return self._news.latest().seconds_closed < 0

    def _was_left_open(self) -> bool:
        """Says whether the ladder was stopped before it could close, and no final has begun."""
        try:
            with Results(self._folder) as results:
                is_ladder = results.plan.kind is PlanKind.LADDER
                return is_ladder and not results.complete and not results.running
        except NoResultsError:
            return False

    def _wait_while_closed(self) -> None:
        while not self._is_open() or is_running(self._folder):
            # One may have been postponed, or have been slow to arrive.
            if Submissions(self._contest).due(time.time()):
                judge_waiting(self._league, self._contest)
            time.sleep(5 * SECONDS_BETWEEN_LOOKS)
