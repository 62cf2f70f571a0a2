"""A contest's pages as JSON. Each is built field by field, so a new private field stays out."""

from typing import Any

from arena_tournament.model.contest import Submission
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.ladder import LadderBoard, LadderRow, RatedVersion
from arena_tournament.store.terms import Terms
from arena_tournament.web.access import Access
from arena_tournament.web.contest.review import ContestReview
from arena_tournament.web.contest.team_review import ListedChallenge, TeamReview

_FIGURES = ("elo", "error", "lower", "upper", "pool", "provisional", "matches", "wins", "faults")


def terms_data(terms: Terms) -> dict[str, Any]:
    return vars(terms) | {"closes": terms.closes and terms.closes.isoformat()}


def ladder_data(contest: ContestReview, access: Access) -> dict[str, Any]:
    boards = [
        {
            "name": board.name,
            "game": board.plan.conditions.game,
            "state": contest.state_of(board),
            "matches": board.matches,
            "last_played": board.last_played,
            "ratings": [_row_data(contest, row) for row in board.rows],
            "withdrawn": [vars(access.withdrawal(gone)) for gone in board.plan.withdrawn],
        }
        for board in contest.boards
    ]
    return {"name": contest.terms.name, "revision": contest.revision, "boards": boards}


def bot_data(contest: ContestReview, board: LadderBoard, identity: str) -> dict[str, Any]:
    row, versions = contest.row_of(board, identity), board.versions.get(identity, ())
    return {
        "board": board.name,
        "rating": row and _row_data(contest, row),
        "versions": [_version_data(contest, version) for version in versions],
        "history": [
            {"since": since, "version": contest.number_of(rating.version)}
            | {name: getattr(rating, name) for name in ("elo", "lower", "upper")}
            for since, rating in board.history.get(identity, ())
        ],
    }


def submission_data(submission: Submission) -> dict[str, Any]:
    return {
        "id": submission.id,
        "file": submission.file,
        "received": submission.received.isoformat(),
        "status": submission.status,
        "reason": submission.reason,
        "log": submission.log,
        "assumed": submission.assumed,
        "version": submission.version,
    }


def team_data(contest: ContestReview, own: TeamReview) -> dict[str, Any]:
    team = own.team
    return {
        "team": team.name,
        "withdrawn": team.withdrawn,
        "playing": own.playing and own.playing.id,
        "uploads_left": own.uploads_left,
        "submissions": [submission_data(one) for one in own.submissions],
        "boards": [bot_data(contest, board, team.identity) for board in contest.boards],
        "faults": [vars(fault) for fault in own.faults],
        "challenges": [_challenge_data(contest, listed) for listed in own.challenges],
    }


def _challenge_data(contest: ContestReview, listed: ListedChallenge) -> dict[str, Any]:
    challenge = listed.challenge
    return {
        "id": challenge.id,
        "board": challenge.board,
        "opponent": listed.opponent,
        "asked": challenge.asked.isoformat(),
        "status": challenge.status,
        "reason": challenge.reason,
        "matches": [_match_data(contest, match) for match in listed.matches],
    }


def _match_data(contest: ContestReview, match: StoredMatch) -> dict[str, Any]:
    seats = zip(match.bots, match.record.ranks, strict=True)
    return {
        "match": match.id,
        "seats": [{"bot": contest.name_of(bot), "rank": rank} for bot, rank in seats],
    }


def _row_data(contest: ContestReview, row: LadderRow) -> dict[str, Any]:
    return {
        "bot": contest.name_of(row.rating.version),
        "house": row.house,
        "place": row.place,
        "places_gained": row.places_gained,
        "elo_gained": row.elo_gained,
        "new": row.is_new,
    } | _version_data(contest, row.rating)


def _version_data(contest: ContestReview, rating: RatedVersion) -> dict[str, Any]:
    gain = rating.gain and {
        "over": contest.number_of(rating.gain.over),
        **{name: getattr(rating.gain, name) for name in ("elo", "lower", "upper", "verdict")},
    }
    return {
        "version": contest.number_of(rating.version),
        "current": rating.current,
        **{name: getattr(rating, name) for name in _FIGURES},
        "gain": gain,
    }
