"""A contest's league: the league file's entries, and each team's submission that plays."""

from dataclasses import replace
from pathlib import Path

from arena_tournament.league.bot_file import read_bot
from arena_tournament.league.league_file import read_league
from arena_tournament.model.contest import Submission, Team
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry, League
from arena_tournament.store.contest_database import ContestDatabase, has_contest
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams


def read_with_teams(path: Path, folder: Path) -> League:
    """Reads a league. With `contest`, the teams of the results folder are among its entries."""
    return read_league(path, lambda: team_entries(folder))


def team_entries(folder: Path) -> list[Entry]:
    """Lists an entry for each team that has an accepted submission."""
    if not has_contest(folder):
        return []
    contest = ContestDatabase(folder)
    submissions = Submissions(contest)
    playing = submissions.playing()
    return [
        entry_of(team, playing[team.id], submissions)
        for team in Teams(contest).all()
        if team.id in playing
    ]


def entry_of(team: Team, submission: Submission, submissions: Submissions) -> Entry:
    try:
        entry = read_bot(submissions.bot_folder(submission), Path(submission.file))
    except InputError as error:
        entry = Entry(team.name, defect=str(error))
    entry = replace(entry, name=team.name, identity=team.identity, from_pattern=True)
    return replace(entry, defect=team.withdrawn, benched=True) if team.withdrawn else entry
