"""The pages and JSON of play."""

import json
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.web.pages import Pages
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.play.setup import games_on_offer, read_setup
from arena_tournament.web.responses import html, json_of
from arena_tournament.web.review_cache import ReviewCache

_LONGEST_BODY = 4096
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
            Route("/api/play/{id}", self._scene, methods=["GET", "POST"]),
        ]

    def _setup_page(self, request: Request) -> Response:
        return self._page("play_setup", games=games_on_offer())

    async def _begin(self, request: Request) -> Response:
        setup = read_setup(dict(parse_qsl(await _body(request))))
        return RedirectResponse(f"/play/{await self._matches.seat(setup)}", 303)

    async def _table_page(self, request: Request) -> Response:
        key = request.path_params["id"]
        setup = self._matches.find(key).setup
        values = {"title": setup.game.title, "opponent": setup.opponent, "again": setup.fields}
        return await run_in_threadpool(self._page, "play", id=key, **values)

    async def _leave(self, request: Request) -> Response:
        await self._matches.leave(request.path_params["id"])
        return RedirectResponse("/play", 303)

    async def _scene(self, request: Request) -> Response:
        match = self._matches.find(request.path_params["id"])
        if request.method == "POST":
            match.play(*_read_move(await _body(request)))
        return json_of(await match.scene(_PATIENCE))

    def _page(self, template: str, **values: object) -> Response:
        try:
            review = self._reviews.current()
        except ArenaError:
            # Play needs no results: they only give the page its heading.
            review = None
        return html(self._pages.render(template, review, **values))


async def _body(request: Request) -> str:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LONGEST_BODY:
                raise InputError(f"the request is longer than {_LONGEST_BODY} bytes")
    except ClientDisconnect as error:
        raise InputError("the request was cut short") from error
    return body.decode(errors="replace")


def _read_move(body: str) -> tuple[int, int]:
    try:
        move = json.loads(body)
        if type(move["turn"]) is int and type(move["action"]) is int:
            return move["turn"], move["action"]
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise InputError('a move is JSON such as {"turn": 1, "action": 0}')
