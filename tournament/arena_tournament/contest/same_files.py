"""Finds the teams that handed in the same files."""

from collections import defaultdict

from arena_tournament.model.contest import Team
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams


def same_files(contest: ContestDatabase) -> list[list[Team]]:
    """Lists each group of teams whose playing or latest submissions have the same contents.

    Earlier ones do not count, because many teams begin by handing in the starter as it is.
    """
    submissions = Submissions(contest)
    latest = {one.team: one for one in submissions.all() if one.contents}
    teams_by_contents = defaultdict(set)
    for submission in (*submissions.playing().values(), *latest.values()):
        if submission.contents:
            teams_by_contents[submission.contents].add(submission.team)
    groups = sorted({tuple(sorted(ids)) for ids in teams_by_contents.values() if len(ids) > 1})
    teams = Teams(contest).all()
    return [[team for team in teams if team.id in group] for group in groups]
