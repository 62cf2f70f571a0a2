"""A contest's public pages, and their JSON under /api."""

from collections.abc import Callable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena_tournament.model.errors import InputError
from arena_tournament.store.contest_database import has_contest
from arena_tournament.store.ladder_matches import LadderMatches
from arena_tournament.web.contest.data import bot_data, ladder_data, terms_data
from arena_tournament.web.contest.site import ContestSite
from arena_tournament.web.contest.team_review import latest_matches
from arena_tournament.web.errors import NotFoundError
from arena_tournament.web.responses import html, json_of, wants_json


class LadderRoutes:
    """`leaderboard` serves the first page, unless the folder's latest results are a ladder's."""

    def __init__(
        self, folder: Path, site: ContestSite, leaderboard: Callable[[Request], Response]
    ) -> None:
        self._folder, self._site, self._leaderboard = folder, site, leaderboard
        self.routes = [
            Route("/", self._first_page),
            Route("/api/ladder/status", self._status),
            *(
                Route(prefix + path, handler)
                for prefix in ("", "/api")
                for path, handler in (
                    ("/ladder", self._ladder),
                    ("/ladder/bot", self._bot),
                    ("/rules", self._rules),
                )
            ),
        ]

    def _first_page(self, request: Request) -> Response:
        contest = has_contest(self._folder) and self._site.cache.if_any()
        shows_ladder = contest and not contest.has_final
        return (self._ladder if shows_ladder else self._leaderboard)(request)

    def _status(self, request: Request) -> Response:
        return json_of({"revision": self._site.pages_for(request).contest.revision})

    def _ladder(self, request: Request) -> Response:
        pages = self._site.pages_for(request)
        if wants_json(request):
            return json_of(ladder_data(pages.contest, pages.pages.access))
        return html(pages.ladder(pages.contest.board(request.query_params.get("board") or None)))

    def _bot(self, request: Request) -> Response:
        pages, asked = self._site.pages_for(request), request.query_params
        if not asked.get("name"):
            raise InputError("say which bot, as in ?name=greedy")
        if (board := pages.contest.board(asked.get("board") or None)) is None:
            raise NotFoundError("this contest has no ladder yet")
        identity = pages.contest.identity_of(board, asked["name"])
        if wants_json(request):
            return json_of(bot_data(pages.contest, board, identity))
        with LadderMatches(self._folder, untouched=True) as results:
            return html(
                pages.bot(board, identity, latest_matches(results, pages.contest, identity))
            )

    def _rules(self, request: Request) -> Response:
        pages = self._site.pages_for(request)
        if wants_json(request):
            return json_of(terms_data(pages.contest.terms))
        return html(pages.rules(self._site.address(request)))
