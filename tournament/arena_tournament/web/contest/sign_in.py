"""Signing in by an invitation's link, and signing out."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena_tournament.web.contest.site import ContestSite, database_of
from arena_tournament.web.errors import SignInError, TooOftenError, headers_of, status_and_heading
from arena_tournament.web.parameters import posted_fields
from arena_tournament.web.responses import html
from arena_tournament.web.visitors import access_of, begin_session, end_session, visitors_of


class SignInRoutes:
    """A link has its token after the #, which a browser never sends: contest.js posts it."""

    def __init__(self, site: ContestSite) -> None:
        self._site = site
        self.routes = [
            Route("/join", self._page),
            Route("/join", self._posted, methods=["POST"]),
            Route("/leave", self._sign_out, methods=["POST"]),
        ]

    def _page(self, request: Request) -> Response:
        return html(self._site.pages_for(request).join())

    async def _posted(self, request: Request) -> Response:
        return await run_in_threadpool(self._sign_in, request, await posted_fields(request))

    def _sign_in(self, request: Request, fields: dict[str, str]) -> Response:
        contest, token = database_of(request), fields.get("token", "").rpartition("#")[2].strip()
        try:
            team = visitors_of(request).team_with(token, contest, request)
        except (SignInError, TooOftenError) as error:
            page = self._site.pages_for(request).join(str(error))
            return html(page, status_and_heading(error)[0], headers_of(error))
        # A rival could send its own link, and wait for the next upload to come to its own page.
        if (
            (present := access_of(request).team)
            and present.id != team.id
            and "switch" not in fields
        ):
            return html(self._site.pages_for(request).join(switch=(team.name, token)))
        response = RedirectResponse("/team", 303)
        begin_session(token, contest, request, response)
        return response

    def _sign_out(self, request: Request) -> Response:
        response = RedirectResponse("/", 303)
        end_session(database_of(request), request, response)
        return response
