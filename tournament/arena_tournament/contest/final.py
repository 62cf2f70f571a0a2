"""What must be done before `tournament run` plays a contest's final."""

import time
from datetime import UTC, datetime
from pathlib import Path

from arena_tournament.contest.entries import read_with_teams
from arena_tournament.contest.intake.claims import someone_judges_for_all
from arena_tournament.contest.judging import judge_waiting
from arena_tournament.contest.roster import open_contest
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import League
from arena_tournament.model.plan import PlanKind
from arena_tournament.store.contest_database import ContestDatabase, has_contest
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.text.terminal import notify

_SECONDS_BETWEEN_LOOKS = 0.2


def read_for_final(path: Path, folder: Path) -> League:
    """Reads a league with its teams, once every submission is judged and its ladder has closed."""
    if has_contest(folder) and (league := read_league(path)).contest:
        contest = open_contest(league, folder)
        closes = league.contest.closes
        if _ladder_plays(contest):
            if closes is None or datetime.now(UTC) < closes:
                when = f", or wait until {closes:%Y-%m-%d %H:%M %z}" if closes else ""
                raise ArenaError(f"the ladder is playing in {folder}; stop it first{when}")
            notify("Waiting for the ladder to close.")
            while _ladder_plays(contest):
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        judge_waiting(league, contest)
        for one in Submissions(contest).waiting():
            notify(
                f"warning: {Teams(contest).by_id(one.team).name} plays without {one.file}, which "
                f"could not be judged yet ({one.reason}). The same command tries it again."
            )
    return read_with_teams(path, folder)


def _ladder_plays(contest: ContestDatabase) -> bool:
    try:
        with Results(contest.folder) as results:
            is_ladder = results.plan.kind is PlanKind.LADDER
            return results.running and (is_ladder or someone_judges_for_all(contest))
    except NoResultsError:
        return False
