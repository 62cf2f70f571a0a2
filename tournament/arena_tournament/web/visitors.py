"""Tells who sent a request: a team, by its token or its session's cookie, or a visitor."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from arena_server.tickets import hash_token, new_token
from arena_tournament.model.contest import Team
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.sessions import Sessions
from arena_tournament.store.teams import Teams
from arena_tournament.text.address import split_address
from arena_tournament.web.access import Access
from arena_tournament.web.errors import SignInError
from arena_tournament.web.rate_limit import RateLimit

SESSION_LENGTH = timedelta(days=30)
FAILURES_A_MINUTE = 10
#: A browser takes such a cookie only over TLS, and from no other host of the same domain.
_SECURE_PREFIX = "__Host-"


class Visitors:
    """`logs` is as `Access.to_folder` takes it."""

    def __init__(self, folder: Path, logs: bool | None) -> None:
        self._folder, self._logs = folder, logs
        self._failures = RateLimit(FAILURES_A_MINUTE, 60)

    def access(self, request: Request) -> Access:
        access = Access.to_folder(self._folder, self._logs)
        if access.contest is None:
            return access
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        # Any other scheme is a proxy's own password.
        if scheme.lower() == "bearer":
            return access.for_team(self.team_with(token.strip(), access.contest, request))
        cookie = _cookie_of(request)
        known = cookie and Sessions(access.contest).token_hash_of(hash_token(cookie), _now())
        team = known and Teams(access.contest).with_token_hash(known)
        return access.for_team(team) if team else access

    def team_with(self, token: str, contest: ContestDatabase, request: Request) -> Team:
        """Finds the token's team, or raises.

        A right token is let in even from an address that has failed too often. A class shares its
        address, and one student could otherwise lock the others out at the deadline.
        """
        if team := Teams(contest).with_token_hash(hash_token(token)):
            return team
        sender = request.client.host if request.client else ""
        self._failures.check(sender, "too many wrong tokens came from your address")
        raise SignInError(
            "this token is no team's: it is mistyped or cut short, or the organiser has replaced it"
        )


def access_of(request: Request) -> Access:
    """Gives what the sender may see. It reads the store, so call it off the event loop."""
    if not hasattr(request.state, "access"):
        request.state.access = visitors_of(request).access(request)
    access: Access = request.state.access
    return access


def visitors_of(request: Request) -> Visitors:
    visitors: Visitors = request.app.state.visitors
    return visitors


def begin_session(
    token: str, contest: ContestDatabase, request: Request, response: Response
) -> None:
    # A proxy may not say that it took the request over TLS, but the browser does.
    secure = _is_secure(request) or request.headers.get("origin", "").startswith("https:")
    cookie = new_token()
    Sessions(contest).begin(hash_token(cookie), hash_token(token), _now() + SESSION_LENGTH)
    response.set_cookie(
        _SECURE_PREFIX * secure + _cookie_name(request),
        cookie,
        max_age=int(SESSION_LENGTH.total_seconds()),
        secure=secure,
        httponly=True,
        samesite="lax",
    )


def end_session(contest: ContestDatabase, request: Request, response: Response) -> None:
    name = _cookie_name(request)
    for used, secure in ((_SECURE_PREFIX + name, True), (name, False)):
        if cookie := request.cookies.get(used):
            Sessions(contest).end(hash_token(cookie))
            response.delete_cookie(used, secure=secure, httponly=True)


def _cookie_of(request: Request) -> str | None:
    name = _cookie_name(request)
    plain = None if _is_secure(request) else request.cookies.get(name)
    return request.cookies.get(_SECURE_PREFIX + name, plain)


def _cookie_name(request: Request) -> str:
    """Names the port, since a browser shares its cookies among a host's ports."""
    _, port = split_address(request.headers.get("host", "")) or ("", None)
    return "arena-session" if port is None else f"arena-session-{port}"


def _is_secure(request: Request) -> bool:
    return bool(request.scope["scheme"] == "https")


def _now() -> datetime:
    return datetime.now(UTC)
