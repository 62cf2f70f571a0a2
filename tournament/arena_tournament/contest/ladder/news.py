"""Follows what the site, other commands and the organiser's editor change while a ladder runs."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from arena_tournament.contest.roster import open_contest
from arena_tournament.league.league_file import read_league
from arena_tournament.model.contest import Submission, Team
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import League
from arena_tournament.store.challenges import Challenge, Challenges
from arena_tournament.store.contest_database import CONTEST_FILE, ContestDatabase
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.store.terms import recall_terms
from arena_tournament.text.terminal import notify

#: A file's time may be this coarse, so that a second change leaves it as it was.
_CLOCK_STEP_SECONDS = 2.0


class News(NamedTuple):
    """A contest as it stands."""

    #: The teams that have an accepted submission, each with the one that plays.
    playing: list[tuple[Team, Submission]]
    challenges: list[Challenge]
    closes: datetime | None

    @property
    def seconds_closed(self) -> float:
        """How long ago uploads ended. It is below 0 while they go on."""
        return (datetime.now(UTC) - self.closes).total_seconds() if self.closes else -1.0


class NewsReader:
    """Reads the contest only when its file has changed, so that a ladder at rest costs nothing."""

    def __init__(self, league: League, contest: ContestDatabase) -> None:
        self._league, self._contest = league, contest
        self._league_mark = _mark_of(league.path)
        self._contest_mark: object = None
        self._changed_at = 0.0
        self._news: News | None = None

    def latest(self) -> News:
        if (mark := _mark_of(self._league.path)) != self._league_mark:
            self._league_mark = mark
            self._take_in_league_file()
        if (mark := _mark_of(self._contest.folder / CONTEST_FILE)) != self._contest_mark:
            self._contest_mark, self._changed_at, self._news = mark, time.monotonic(), None
        elif self._changed_at and time.monotonic() - self._changed_at > _CLOCK_STEP_SECONDS:
            self._changed_at, self._news = 0.0, None
        self._news = self._news or self._read()
        return self._news

    def _read(self) -> News:
        # Before the teams, so that a challenge never seems to be older than its bot.
        challenges = Challenges(self._contest).waiting()
        playing = Submissions(self._contest).playing()
        teams = [(t, playing[t.id]) for t in Teams(self._contest).all() if t.id in playing]
        # The site goes by the same record, so no upload that it takes is too late for us.
        return News(teams, challenges, recall_terms(self._contest).closes)

    def _take_in_league_file(self) -> None:
        """Applies its `contest`, such as a later deadline. A slip elsewhere could outdate all."""
        assert self._league.path is not None
        try:
            edited = read_league(self._league.path)
            open_contest(replace(self._league, contest=edited.contest), self._contest.folder)
        except InputError as error:
            notify(f"warning: the ladder goes on as it was, since {error}")
            return
        if replace(edited, contest=self._league.contest) != self._league:
            notify("Start the ladder again to apply what has changed outside `contest`.")


def _mark_of(file: Path | None) -> object:
    try:
        status = file.stat() if file else None
    except OSError:
        return None
    return status and (status.st_ino, status.st_size, status.st_mtime_ns)
