"""The JSON of analysis. No answer waits for a judge: the pages ask again."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.analysis.cache import cached_moves, seat_key
from arena_tournament.reporting.analysis.sample import BotMatches, Listing, SavedListing
from arena_tournament.reporting.narration import check_seat
from arena_tournament.text.paths import without_paths
from arena_tournament.web.analyser import Analyser, JudgeSeat
from arena_tournament.web.analysis_data import bot_matches, listing_data, match_data
from arena_tournament.web.parameters import whole_number
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.responses import json_of
from arena_tournament.web.review import BoardReview, Review
from arena_tournament.web.review_cache import ReviewCache

#: For a bot's page. It keeps up with a larger `tournament analyse`, as far as the second number.
_FEWEST_MATCHES, _MOST_MATCHES = 20, 100


class AnalysisRoutes:
    def __init__(self, reviews: ReviewCache, human_matches: HumanMatches | None) -> None:
        self._reviews, self._analyser = reviews, Analyser()
        self.routes = [
            Route("/api/matches/{id}/analysis", self._stored_match),
            Route("/api/bot/analysis", self._bot),
        ]
        if human_matches is not None:
            played = partial(self._played_match, human_matches)
            self.routes.append(Route("/api/play/{id}/analysis", played))

    def listing(self, review: Review, board: BoardReview, bot: str) -> Listing | None:
        """The bot's costliest moves as far as they are known. This starts no work."""
        own = bot_matches(review, board, bot)
        if not own:
            return None
        # The analyser's result is all there is if the cache cannot be written.
        known = own.saved_listing(), self._analyser.result(own.key)
        listings = [own.listing(saved) for saved in known if isinstance(saved, SavedListing)]
        best = max(listings, key=lambda one: (one.current, one.matches), default=Listing(0, []))
        return best._replace(
            current=best.current and best.matches >= min(len(own), _FEWEST_MATCHES)
        )

    def _stored_match(self, request: Request) -> Response:
        return self._match(request, self._reviews.current().match(request.path_params["id"]))

    def _played_match(self, human_matches: HumanMatches, request: Request) -> Response:
        return self._match(request, human_matches.find(request.path_params["id"]).finished())

    def _match(self, request: Request, match: StoredMatch) -> Response:
        viewer = whole_number(request.query_params, "seat")
        check_seat(match, viewer)
        seats = range(len(match.bots)) if viewer is None else [viewer]
        known, failure = {}, None
        for seat in seats:
            key = seat_key(match, seat)
            result = cached_moves(key)
            result = self._analyser.result(key) if result is None else result
            if result is None:
                self._analyser.ask(key, partial(_judge_one, match, seat))
            elif isinstance(result, ArenaError):
                failure = result
            else:
                known[seat] = result
        return json_of(_state(len(known) == len(seats), failure) | match_data(match, known))

    def _bot(self, request: Request) -> Response:
        review, bot = self._reviews.current(), request.query_params.get("name")
        if not bot:
            raise InputError("say which bot, as in ?name=greedy")
        board = review.board(request.query_params.get("board") or None, bot)
        board.number_of(bot)
        listing, failure = self.listing(review, board, bot) or Listing(0, []), None
        if not listing.current and (own := bot_matches(review, board, bot)):
            if isinstance(result := self._analyser.result(own.key), ArenaError):
                failure = result
            else:
                count = max(_FEWEST_MATCHES, min(listing.matches, _MOST_MATCHES))
                self._analyser.ask(own.key, partial(_judge_bot, review, own, count))
        return json_of(_state(listing.current, failure) | listing_data(listing))


def _state(ready: bool, failure: ArenaError | None) -> dict[str, Any]:
    if failure:
        return {"state": "failed", "reason": without_paths(str(failure))}
    return {"state": "ready" if ready else "waiting", "reason": None}


def _judge_one(match: StoredMatch, seat: int, judge_seat: JudgeSeat) -> Iterator[Any]:
    yield judge_seat(match, seat).moves


def _judge_bot(review: Review, own: BotMatches, count: int, judge_seat: JudgeSeat) -> Iterator[Any]:
    judged = []
    for match, seat in own.first(count):
        judged.append(judge_seat(review.match(match), seat))
        yield None
    yield own.save_listing(judged)
