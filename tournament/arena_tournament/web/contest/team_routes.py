"""A team's own page, its challenges, and the download of its matches."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena_tournament.model.errors import InputError
from arena_tournament.store.challenges import Challenges, TooManyChallengesError
from arena_tournament.web.contest.data import team_data
from arena_tournament.web.contest.download import Downloads
from arena_tournament.web.contest.site import ContestSite, database_of, team_of
from arena_tournament.web.contest.team_review import read_team, read_team_state
from arena_tournament.web.errors import NotFoundError, TooOftenError
from arena_tournament.web.links import query
from arena_tournament.web.parameters import posted_fields, whole_number
from arena_tournament.web.responses import html, json_of, wants_json
from arena_tournament.web.visitors import access_of

#: In seconds. The ladder plays a challenge next, so one of those that wait is soon done.
_CHALLENGE_WAIT = 60


class TeamRoutes:
    def __init__(self, site: ContestSite) -> None:
        self._site, self._downloads = site, Downloads()
        self.routes = [
            Route("/api/team/status", self._status),
            *(
                Route(prefix + path, handler, methods=[method])
                for prefix in ("", "/api")
                for path, handler, method in (
                    ("/team", self._team, "GET"),
                    ("/team/matches.zip", self._downloads.answer, "GET"),
                    ("/challenges", self._posted_challenge, "POST"),
                )
            ),
        ]

    def _team(self, request: Request) -> Response:
        pages, asked = self._site.pages_for(request), request.query_params
        if access_of(request).team is None and not wants_json(request):
            return RedirectResponse("/join", 303)
        own = read_team(database_of(request), pages.contest, team_of(request))
        if wants_json(request):
            return json_of(team_data(pages.contest, own))
        board, page = pages.contest.board(asked.get("board") or None), whole_number(asked, "page")
        refusal, address = self._site.refusal(request), self._site.address(request)
        return html(pages.team(own, board, page or 1, refusal, address, asked.get("opponent")))

    def _status(self, request: Request) -> Response:
        team, contest = team_of(request), self._site.cache.current()
        state = read_team_state(database_of(request), contest, team)
        return json_of({"revision": state.revision(contest)})

    async def _posted_challenge(self, request: Request) -> Response:
        return await run_in_threadpool(self._challenge, request, await posted_fields(request))

    def _challenge(self, request: Request, fields: dict[str, str]) -> Response:
        team, contest = self._site.acting_team(request), self._site.cache.current()
        board = contest.board(fields.get("board") or None)
        if board is None or contest.row_of(board, team.identity) is None:
            raise InputError("a challenge needs a bot of yours on the ladder: upload one first")
        if not fields.get("opponent"):
            raise InputError("name the bot to challenge in `opponent`")
        opponent = contest.identity_of(board, fields["opponent"])
        if opponent == team.identity:
            raise InputError("choose an opponent other than your own bot")
        if contest.row_of(board, opponent) is None:
            raise NotFoundError(f"{fields['opponent']} no longer plays on the ladder")
        try:
            challenge = Challenges(database_of(request)).add(team.id, board.name, opponent)
        except TooManyChallengesError as error:
            raise TooOftenError(str(error), _CHALLENGE_WAIT) from error
        if wants_json(request):
            return json_of({"id": challenge.id, "status": challenge.status}, 202)
        return RedirectResponse(f"/team{query(board=board.name)}#challenges", 303)
