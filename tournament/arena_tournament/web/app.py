"""The web application."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from arena_tournament.model.errors import ArenaError
from arena_tournament.text.paths import without_paths
from arena_tournament.web.analysis_routes import AnalysisRoutes
from arena_tournament.web.contest.review_cache import ContestCache
from arena_tournament.web.contest.routes import contest_routes
from arena_tournament.web.contest.site import ContestSite
from arena_tournament.web.errors import (
    NotFoundError,
    UnreadableError,
    headers_of,
    status_and_heading,
)
from arena_tournament.web.guard import Guard
from arena_tournament.web.links import ServerLinks
from arena_tournament.web.pages import STATIC_FILES, Pages, sentence
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.play.routes import PlayRoutes
from arena_tournament.web.responses import html, json_of, wants_json
from arena_tournament.web.review_cache import ReviewCache
from arena_tournament.web.routes import ResultRoutes
from arena_tournament.web.visitors import Visitors, access_of


def make_site(
    folder: Path,
    *,
    logs: bool | None,
    human_matches: HumanMatches | None,
    hosts: Collection[str] = (),
    uploads: bool = False,
) -> Starlette:
    """Makes the application.

    Without `human_matches` there is no play. `hosts` are as `Guard` takes them, and `logs` as
    `Access.to_folder` does. With `uploads`, a contest's teams can change things.
    """
    reviews, contests = ReviewCache(folder), ContestCache(folder)
    pages = Pages(ServerLinks(), play=human_matches is not None, contest=contests.if_any)
    analysis = AnalysisRoutes(reviews, human_matches)
    results, contest = ResultRoutes(reviews, pages, analysis), ContestSite(contests, pages, uploads)
    routes: list[BaseRoute] = [*contest_routes(folder, contest, results.leaderboard)]
    routes += [*results.routes, *analysis.routes]
    routes.append(Mount("/static", StaticFiles(directory=STATIC_FILES)))
    if human_matches is None:
        routes.append(Route("/play", _refuse_play, methods=["GET", "POST"]))
    else:
        routes += PlayRoutes(human_matches, reviews, pages).routes
    app = Starlette(
        routes=routes,
        middleware=[Middleware(Guard, hosts), Middleware(GZipMiddleware, compresslevel=3)],
        exception_handlers=dict.fromkeys(
            (ArenaError, HTTPException), partial(_explain, folder, pages)
        ),
        lifespan=None if human_matches is None else lambda app: human_matches.opened(),
    )
    app.state.visitors = Visitors(folder, logs)
    app.state.caches = contests, reviews
    return app


def _refuse_play(request: Request) -> Response:
    raise NotFoundError("play is off on this server; its organiser can turn it on with --play")


def _for_visitors(message: str, folder: Path) -> str:
    """Takes the organiser's paths out of a sentence, even a relative one to the folder."""
    if len(folder.parts) > 1:
        message = message.replace(str(folder), f"…/{folder.name}")
    return without_paths(message)


def _explain(folder: Path, pages: Pages, request: Request, error: Exception) -> Response:
    message, revision = _for_visitors(str(error), folder), None
    if isinstance(error, HTTPException):
        status, heading = error.status_code, error.detail.capitalize()
        message = f"there is nothing to {request.method} at this address"
    else:
        status, heading = status_and_heading(error)
    if isinstance(error, UnreadableError):
        revision = error.state
        if error.state == "empty":
            # Nothing is wrong: the page may have been opened just before the run.
            status, heading = 404 if wants_json(request) else 200, "No results yet"
    if wants_json(request):
        return json_of({"error": message}, status, headers_of(error))
    if status < 500 and revision is None:
        message = sentence(message)
    with suppress(ArenaError):
        pages = pages.seen_by(access_of(request))
    return html(pages.notice(heading, message, revision), status, headers_of(error))
