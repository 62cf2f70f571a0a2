"""The pages and JSON of play."""

import json

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.web.pages import Pages
from arena_tournament.web.parameters import posted_fields, posted_text, whole_number
from arena_tournament.web.pictures import lesson_of
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.play.offer import games_on_offer, preset_for
from arena_tournament.web.play.opponents import Opponents
from arena_tournament.web.play.setup import read_setup
from arena_tournament.web.replay import Replay, replay_of
from arena_tournament.web.responses import html, json_of
from arena_tournament.web.review import Review
from arena_tournament.web.review_cache import ReviewCache
from arena_tournament.web.visitors import access_of

#: Shorter than the time after which a proxy gives up on a request.
_PATIENCE = 20


class PlayRoutes:
    def __init__(self, human_matches: HumanMatches, reviews: ReviewCache, pages: Pages) -> None:
        self._matches, self._reviews, self._pages = human_matches, reviews, pages
        self.routes = [
            Route("/play", self._setup_page),
            Route("/play", self._begin, methods=["POST"]),
            Route("/play/{id}", self._table_page),
            Route("/play/{id}/leave", self._leave, methods=["POST"]),
            Route("/play/{id}/replay", self._replay_page),
            Route("/api/play", self._open_matches),
            Route("/api/play/{id}", self._scene, methods=["GET", "POST"]),
            Route("/api/play/{id}/positions", self._positions),
        ]

    def _setup_page(self, request: Request) -> Response:
        asked, opponents = request.query_params, self._opponents()
        preset = (
            preset_for(opponents, asked["bot"], asked.get("board")) if asked.get("bot") else None
        )
        games = games_on_offer()
        return self._page(request, "play_setup", games=games, opponents=opponents, preset=preset)

    async def _begin(self, request: Request) -> Response:
        fields = await posted_fields(request)
        setup = await run_in_threadpool(lambda: read_setup(fields, self._opponents()))
        setup = setup._replace(access=await run_in_threadpool(access_of, request))
        return RedirectResponse(f"/play/{await self._matches.seat(setup)}", 303)

    def _table_page(self, request: Request) -> Response:
        key = request.path_params["id"]
        setup = self._matches.find(key).setup
        return self._page(request, "play", id=key, setup=setup, lesson=lesson_of(setup.game))

    def _replay_page(self, request: Request) -> Response:
        viewer, replay = self._replay(request)
        key = request.path_params["id"]
        last = len(replay.positions) - 1
        asked = request.query_params
        move = last if asked.get("move") == "last" else whole_number(asked, "move")
        return self._page(
            request,
            "replay",
            played=key,
            match=access_of(request).match(self._matches.find(key).finished()),
            replays={viewer: replay},
            viewer=viewer,
            position=min(1 if move is None else move, last),
            rotations=[],
        )

    def _positions(self, request: Request) -> Response:
        return json_of(self._replay(request)[1])

    def _replay(self, request: Request) -> tuple[int | None, Replay]:
        match = self._matches.find(request.path_params["id"])
        viewer = whole_number(request.query_params, "seat")
        return viewer, replay_of(
            access_of(request).match(match.finished()), viewer, match.setup.seat
        )

    async def _open_matches(self, request: Request) -> Response:
        setups = self._matches.still_open(request.query_params.getlist("key"))
        titles = {
            key: f"{setup.game.title} against {setup.against}" for key, setup in setups.items()
        }
        return json_of({"open": [{"key": key, "title": title} for key, title in titles.items()]})

    async def _leave(self, request: Request) -> Response:
        await self._matches.leave(request.path_params["id"])
        return RedirectResponse("/play", 303)

    async def _scene(self, request: Request) -> Response:
        match = self._matches.find(request.path_params["id"])
        if request.method == "POST":
            match.play(*_read_move(await posted_text(request)))
        return json_of(await match.scene(_PATIENCE))

    def _opponents(self) -> Opponents:
        review = self._review()
        return Opponents(review.folder if review else None, self._matches.league_bots)

    def _review(self) -> Review | None:
        try:
            return self._reviews.current()
        except ArenaError:
            # The built-in bots can be played without any results.
            return None

    def _page(self, request: Request, template: str, **values: object) -> Response:
        pages = self._pages.seen_by(access_of(request))
        return html(pages.render(template, self._review(), **values))


def _read_move(body: str) -> tuple[int, int]:
    try:
        move = json.loads(body)
        if type(move["turn"]) is int and type(move["action"]) is int:
            return move["turn"], move["action"]
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise InputError('a move is JSON such as {"turn": 1, "action": 0}')
