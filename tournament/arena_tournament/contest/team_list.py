"""The organiser's list of teams, and what each has handed in."""

from collections import defaultdict
from typing import NamedTuple

from arena_tournament.contest.same_files import same_files
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams


class ListedTeam(NamedTuple):
    team: str
    invited: bool
    submissions: int
    #: The version that plays, and when it came.
    version: int | None
    submitted: str | None
    #: The status of its latest submission.
    latest: str | None
    withdrawn: str | None
    same_files_as: list[str]

    def cells(self) -> list[str]:
        words = {
            "invited": "yes" if self.invited else "no",
            "same_files_as": ", ".join(self.same_files_as),
        }
        return ["" if cell is None else str(cell) for cell in (self._asdict() | words).values()]


def list_teams(contest: ContestDatabase) -> list[ListedTeam]:
    submissions, twins = Submissions(contest), same_files(contest)
    playing, statuses = submissions.playing(), defaultdict(list)
    for submission in submissions.all():
        statuses[submission.team].append(str(submission.status))
    return [
        ListedTeam(
            team.name,
            team.invited,
            len(statuses[team.id]),
            current.version if current else None,
            current.received.isoformat(timespec="seconds") if current else None,
            statuses[team.id][-1] if statuses[team.id] else None,
            team.withdrawn,
            [other.name for group in twins if team in group for other in group if other != team],
        )
        for team in Teams(contest).all()
        for current in [playing.get(team.id)]
    ]
