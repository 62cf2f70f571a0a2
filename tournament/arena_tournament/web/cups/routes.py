"""The pages of a tie and of the presentation."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena_tournament.model.errors import InputError
from arena_tournament.reporting.cups.fields import tie_fields
from arena_tournament.reporting.cups.tie_matches import matches_of
from arena_tournament.web.cups.shown import ShownCup, TiePlace
from arena_tournament.web.errors import NotFoundError
from arena_tournament.web.pages import Pages
from arena_tournament.web.parameters import whole_number
from arena_tournament.web.responses import html, json_of, wants_json
from arena_tournament.web.review import BoardReview, Review


class CupRoutes:
    def __init__(self, review: Callable[[], Review], pages_for: Callable[[Request], Pages]) -> None:
        self._review, self._pages_for = review, pages_for
        self.routes = [
            Route("/tie", self._tie),
            Route("/api/tie", self._tie),
            Route("/present", self._presentation),
        ]

    def _tie(self, request: Request) -> Response:
        review = self._review()
        board, cup = _board_with_cup(review, request)
        stage, round, number = (whole_number(request.query_params, k) for k in TiePlace._fields)
        if stage is None or round is None or number is None:
            raise InputError("say which tie, as in /tie?stage=1&round=1&number=1")
        shown = cup.tie(TiePlace(stage, round, number))
        if wants_json(request):
            ids = [match.id for match in matches_of(cup.cup, shown.tie)]
            return json_of(tie_fields(cup.cup, shown.tie) | {"match_ids": ids})
        return html(self._pages_for(request).tie(review, board, shown))

    def _presentation(self, request: Request) -> Response:
        review = self._review()
        return html(
            self._pages_for(request).presentation(review, *_board_with_cup(review, request))
        )


def _board_with_cup(review: Review, request: Request) -> tuple[BoardReview, ShownCup]:
    """Finds the board that is asked for, or else the first that has stages."""
    name = request.query_params.get("board")
    for board in [review.board(name)] if name else review.boards:
        if board.cup:
            return board, board.cup
    raise NotFoundError(f"{f'the board {name!r}' if name else 'the league'} has no stages")
