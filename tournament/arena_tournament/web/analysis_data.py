"""What the pages are given of an analysis."""

from collections.abc import Mapping
from typing import Any

from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.analysis.judges import judge_of, share_of_win
from arena_tournament.reporting.analysis.moves import JudgedMove
from arena_tournament.reporting.analysis.sample import BotMatches, Listing
from arena_tournament.reporting.stored_rules import RulesMissingError, stored_rules
from arena_tournament.web.review import BoardReview, Review


def match_data(match: StoredMatch, by_seat: Mapping[int, list[JudgedMove]]) -> dict[str, Any]:
    seats = [
        {
            "seat": seat,
            "result": share_of_win(match.record.ranks, seat),
            "moves": [move.as_json() for move in moves],
        }
        for seat, moves in by_seat.items()
    ]
    return {"judge": judge_of(match.conditions.game).name, "seats": seats}


def listing_data(listing: Listing) -> dict[str, Any]:
    return {"matches": listing.matches, "worst": [move.as_json() for move in listing.moves]}


def bot_matches(review: Review, board: BoardReview, bot: str) -> BotMatches | None:
    """None if their rules are not installed."""
    try:
        stored_rules(board.plan.conditions)
    except RulesMissingError:
        return None
    return BotMatches(board.plan, board.outcomes, bot, review.origin)
