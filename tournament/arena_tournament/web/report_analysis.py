"""The analysis that a report shows: what the cache has, or if asked, that of all its replays."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from arena_tournament.model.errors import ArenaError
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.analysis.cache import cached_moves, seat_key
from arena_tournament.reporting.analysis.pool import JudgedSeat, judged_seats
from arena_tournament.reporting.analysis.progress import analysis_progress
from arena_tournament.reporting.analysis.sample import LISTED_MOVES, Listing
from arena_tournament.reporting.analysis.summary import costliest
from arena_tournament.reporting.stored_rules import stored_rules
from arena_tournament.web.analysis_data import bot_matches, match_data
from arena_tournament.web.review import BoardReview, Review


class ReportAnalysis:
    def __init__(self, review: Review, replays: list[StoredMatch], analyse: bool) -> None:
        self._review = review
        self._by_match: dict[str, list[JudgedSeat]] = defaultdict(list)
        self._by_bot: dict[tuple[str, str], list[JudgedSeat]] = defaultdict(list)
        seats = [(match, seat) for match in replays for seat in _seats_to_judge(match)]
        matches = {match.id: match for match in replays}
        for judged in _judged(seats) if analyse else _cached(seats):
            match = matches[judged.match]
            self._by_match[match.id].append(judged)
            self._by_bot[match.conditions.board, match.bots[judged.seat].name].append(judged)

    def of_match(self, match: StoredMatch) -> dict[str, Any] | None:
        by_seat = {judged.seat: judged.moves for judged in self._by_match[match.id]}
        return {"state": "ready"} | match_data(match, by_seat) if by_seat else None

    def listing(self, board: BoardReview, bot: str) -> Listing | None:
        """Gives the list that `tournament analyse` left, or else one from the replays."""
        own = bot_matches(self._review, board, bot)
        if own and (saved := own.saved_listing()) and (listing := own.listing(saved)).current:
            return listing
        seats = self._by_bot[board.name, bot]
        return Listing(len(seats), costliest(seats, LISTED_MOVES)) if seats else None


def _seats_to_judge(match: StoredMatch) -> range:
    with suppress(ArenaError):
        return range(stored_rules(match.conditions).players)
    return range(0)


def _judged(seats: list[tuple[StoredMatch, int]]) -> Iterator[JudgedSeat]:
    with analysis_progress("seats") as on_progress:
        for done, judged in enumerate(judged_seats(seats), 1):
            on_progress(done, len(seats))
            yield judged


def _cached(seats: list[tuple[StoredMatch, int]]) -> Iterator[JudgedSeat]:
    for match, seat in seats:
        with suppress(ArenaError):
            if (moves := cached_moves(seat_key(match, seat))) is not None:
                yield JudgedSeat(match.id, match.deal, seat, moves)
