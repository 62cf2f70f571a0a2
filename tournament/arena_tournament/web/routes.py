"""The pages of results, and their JSON under /api."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.reporting.export import match_as_json
from arena_tournament.store.database import NoResultsError
from arena_tournament.web.analysis_routes import AnalysisRoutes
from arena_tournament.web.bot_profile import profile_of
from arena_tournament.web.cups.routes import CupRoutes
from arena_tournament.web.data import leaderboard_data, profile_data, status_data
from arena_tournament.web.errors import UnreadableError
from arena_tournament.web.match_list import Filter, find_page
from arena_tournament.web.pages import Pages
from arena_tournament.web.parameters import whole_number
from arena_tournament.web.replay import replay_of
from arena_tournament.web.responses import html, json_of, wants_json
from arena_tournament.web.review import Review
from arena_tournament.web.review_cache import ReviewCache
from arena_tournament.web.visitors import access_of


class ResultRoutes:
    """The routes of results. Their handlers block, so Starlette runs each on a thread."""

    def __init__(
        self, reviews: ReviewCache, pages: Pages, analysis: AnalysisRoutes | None = None
    ) -> None:
        self._reviews, self._pages, self._analysis = reviews, pages, analysis
        # Every open leaderboard asks again after each revision, and it is the dearest page.
        self._leaderboards: dict[str | None, tuple[str, str]] = {}
        self.routes = [
            Route("/", self.leaderboard),
            Route("/api/leaderboard", self.leaderboard),
            Route("/overview", self._overview),
            Route("/api/status", self._status),
            Route("/api/matches/{id}/positions", self._positions),
            *CupRoutes(self._review, self._pages_for).routes,
            *(
                Route(prefix + path, handler)
                for prefix in ("", "/api")
                for path, handler in (
                    ("/bot", self._bot),
                    ("/matches", self._matches),
                    ("/matches/{id}", self._match),
                )
            ),
        ]

    def _review(self) -> Review:
        try:
            return self._reviews.current()
        except ArenaError as error:
            state = "empty" if isinstance(error, NoResultsError) else "unreadable"
            raise UnreadableError(state, str(error)) from error

    def _pages_for(self, request: Request) -> Pages:
        return self._pages.seen_by(access_of(request))

    def _status(self, request: Request) -> Response:
        try:
            return json_of(status_data(self._review()))
        except UnreadableError as error:
            state = error.state
            return json_of({"revision": state, "state": state, "boards": [], "seconds_left": None})

    def _overview(self, request: Request) -> Response:
        return html(self._pages_for(request).overview(self._review()))

    def leaderboard(self, request: Request) -> Response:
        if wants_json(request):
            return json_of(leaderboard_data(self._review(), access_of(request)))
        review, board = self._review(), request.query_params.get("board") or None
        pages = self._pages_for(request)
        # A team's page is never kept.
        if pages.access.team:
            return html(pages.leaderboard(review, board))
        contest = pages.contest()
        latest = review.revision + (contest.revision if contest else "")
        revision, page = self._leaderboards.get(board, ("", ""))
        if revision != latest:
            page = pages.leaderboard(review, board)
            self._leaderboards[board] = latest, page
        return html(page)

    def _bot(self, request: Request) -> Response:
        review, bot = self._review(), request.query_params.get("name")
        if not bot:
            raise InputError("say which bot, as in /bot?name=greedy")
        board = review.board(request.query_params.get("board") or None, bot)
        profile = profile_of(review, board, bot)
        if wants_json(request):
            return json_of(profile_data(profile, access_of(request)))
        costliest = self._analysis.listing(review, board, bot) if self._analysis else None
        return html(self._pages_for(request).bot(review, profile, costliest))

    def _matches(self, request: Request) -> Response:
        review, asked = self._review(), request.query_params
        words = {key: asked.get(key) or None for key in ("bot", "opponent", "result", "fault")}
        wanted = Filter(**words, seat=whole_number(asked, "seat"))
        board = review.board(asked.get("board") or None, wanted.bot)
        found = find_page(board, wanted, whole_number(asked, "page") or 1)
        if wants_json(request):
            return json_of(found)
        return html(self._pages_for(request).matches(review, board, wanted, found))

    def _match(self, request: Request) -> Response:
        review, asked = self._review(), request.query_params
        match = review.match(request.path_params["id"])
        if wants_json(request):
            return json_of(match_as_json(access_of(request).match(match)))
        last = len(match.record.moves)
        move = last if asked.get("move") == "last" else whole_number(asked, "move")
        viewers = [whole_number(asked, "seat")]
        return html(self._pages_for(request).replay(review, match, viewers, move))

    def _positions(self, request: Request) -> Response:
        match = access_of(request).match(self._review().match(request.path_params["id"]))
        return json_of(replay_of(match, whole_number(request.query_params, "seat")))
