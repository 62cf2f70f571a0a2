"""Pages and data as HTTP responses."""

from collections.abc import Mapping

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from arena_tournament.web.data import encode


def wants_json(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def html(page: str, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # A bot's message may hold half of a surrogate pair, which UTF-8 cannot carry.
    return HTMLResponse(page.encode(errors="replace"), status, headers)


def json_of(data: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encode(data), status, headers, media_type="application/json")
