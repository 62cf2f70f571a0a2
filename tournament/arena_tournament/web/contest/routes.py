"""All of a contest's routes. In a folder without one, only the first page answers."""

from collections.abc import Callable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena_tournament.web.contest.ladder_routes import LadderRoutes
from arena_tournament.web.contest.sign_in import SignInRoutes
from arena_tournament.web.contest.site import ContestSite
from arena_tournament.web.contest.submission_routes import SubmissionRoutes
from arena_tournament.web.contest.team_routes import TeamRoutes


def contest_routes(
    folder: Path, site: ContestSite, leaderboard: Callable[[Request], Response]
) -> list[Route]:
    return [
        *LadderRoutes(folder, site, leaderboard).routes,
        *SignInRoutes(site).routes,
        *SubmissionRoutes(site).routes,
        *TeamRoutes(site).routes,
    ]
