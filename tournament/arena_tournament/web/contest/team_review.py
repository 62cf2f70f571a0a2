"""What one team is shown of itself. Only that team's requests may reach it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from arena_tournament.model.contest import Status, Submission, Team
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.ladder import LadderBoard, RatedVersion
from arena_tournament.store.challenges import Challenge, Challenges
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.ladder_matches import LadderMatches
from arena_tournament.store.submissions import DAY, Submissions
from arena_tournament.web.contest.review import ContestReview
from arena_tournament.web.review import for_others

LATEST_MATCHES = 6
_LATEST_FAULTS = 5
_LATEST_CHALLENGES = 5


@dataclass(frozen=True)
class OwnFault:
    match: str
    board: str
    #: The number of the version that faulted.
    version: int | None
    seat: int
    kind: str
    move: int
    message: str
    log: str
    evidence: dict[str, float]


class ListedChallenge(NamedTuple):
    challenge: Challenge
    opponent: str
    matches: list[StoredMatch]


@dataclass(frozen=True)
class TeamState:
    """The part that is quick to read, and tells whether the page has changed."""

    team: Team
    #: The latest first.
    submissions: list[Submission]
    playing: Submission | None
    asked: list[Challenge]
    uploads_left: int

    def revision(self, contest: ContestReview) -> str:
        """Leaves out what other teams' matches change too little to be seen."""
        rows = [contest.row_of(board, self.team.identity) for board in contest.boards]
        shown = (
            (self.team, self.playing and self.playing.id, self.asked, self.uploads_left),
            [(one.id, one.status, one.reason) for one in self.submissions],
            (contest.terms, contest.closed, contest.has_final),
            [(contest.state_of(board), len(board.rows)) for board in contest.boards],
            [row and (row.place, round(row.rating.elo or 0), row.rating.matches) for row in rows],
            [row and (row.rating.version, row.rating.provisional) for row in rows],
        )
        return sha256(repr(shown).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class TeamReview(TeamState):
    faults: list[OwnFault]
    matches: list[StoredMatch]
    challenges: list[ListedChallenge]

    @property
    def accepted(self) -> list[Submission]:
        return [one for one in self.submissions if one.status is Status.ACCEPTED]

    def rating_of(self, submission: Submission, board: LadderBoard | None) -> RatedVersion | None:
        versions = board.versions.get(self.team.identity, ()) if board else ()
        same = [one for one in reversed(versions) if one.snapshot == submission.snapshot]
        return max(same, key=lambda one: one.current, default=None)


def read_team_state(database: ContestDatabase, contest: ContestReview, team: Team) -> TeamState:
    submissions = Submissions(database)
    own = submissions.of_team(team.id)[::-1]
    used = len(submissions.uploads_since(team.id, datetime.now(UTC) - DAY))
    return TeamState(
        team,
        own,
        submissions.playing_for(team.id),
        Challenges(database).of_team(team.id)[::-1][:_LATEST_CHALLENGES],
        max(0, contest.terms.submissions_a_day - used),
    )


def read_team(database: ContestDatabase, contest: ContestReview, team: Team) -> TeamReview:
    state = read_team_state(database, contest, team)
    if not contest.boards:
        return TeamReview(**vars(state), faults=[], matches=[], challenges=[])
    versions = [one for board in contest.boards for one in board.versions.get(team.identity, ())]
    # Asking for more than there are would read all the team's blocks.
    faults = min(_LATEST_FAULTS, sum(one.faults for one in versions))
    with LadderMatches(database.folder, untouched=True) as results:
        return TeamReview(
            **vars(state),
            faults=[
                _own_fault(contest, for_others(match), seat)
                for match, seat in islice(results.faults_of(team.identity), faults)
            ],
            matches=latest_matches(results, contest, team.identity),
            challenges=[
                ListedChallenge(
                    asked,
                    contest.names.get(asked.opponent, asked.opponent),
                    results.challenge_matches(asked.id) if asked.matches else [],
                )
                for asked in state.asked
            ],
        )


def latest_matches(
    results: LadderMatches, contest: ContestReview, identity: str
) -> list[StoredMatch]:
    played = sum(
        one.matches for board in contest.boards for one in board.versions.get(identity, ())
    )
    return list(islice(results.matches_of(identity), min(played, LATEST_MATCHES)))


def _own_fault(contest: ContestReview, match: StoredMatch, seat: int) -> OwnFault:
    fault = next(fault for fault in match.record.faults if fault.seat == seat)
    diagnosis = match.diagnoses.get(seat)
    return OwnFault(
        match.id,
        match.conditions.board,
        contest.number_of(match.bots[seat]),
        seat,
        fault.kind.value,
        fault.move,
        fault.message,
        fault.log,
        dict(diagnosis.evidence) if diagnosis else {},
    )
