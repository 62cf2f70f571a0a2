"""Keeps other web sites from using the server through a visitor's browser."""

from collections.abc import Collection
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena_tournament.text.address import split_address
from arena_tournament.web.policy import SERVER_POLICY

_HEADERS = {
    "Content-Security-Policy": SERVER_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """Middleware that refuses other sites' requests.

    `hosts` are the names, besides localhost, under which the server may be asked.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {"localhost", *(host.lower().rstrip(".") for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | _caching(scope))
            await send(message)

        headers, app = Headers(scope=scope), self._app
        if not self._knows(headers.get("host", "")):
            refusal = "This server does not answer to that host name. See --allow-host.\n"
            app = PlainTextResponse(refusal, 400)
        elif scope["method"] not in ("GET", "HEAD") and _comes_from_another_site(headers):
            app = PlainTextResponse("Requests from other sites are refused.\n", 403)
        return await app(scope, receive, send_with_headers)

    def _knows(self, host: str) -> bool:
        # Another site can point its own name at this server, but it cannot own a numeric address.
        name = (split_address(host) or ("", None))[0].rstrip(".")
        with suppress(ValueError):
            return name in self._hosts or ip_address(name) is not None
        return False


def _caching(scope: Scope) -> dict[str, str]:
    """Keeps what was made for a team out of every cache, the browser's too."""
    access = scope.get("state", {}).get("access")
    return {"Cache-Control": "private, no-store" if access and access.team else "no-cache"}


def _comes_from_another_site(headers: Headers) -> bool:
    """Says whether another site's page sent the request.

    A browser sends at least one of these two headers. A script that sends neither is let in.
    """
    if site := headers.get("sec-fetch-site"):
        return site != "same-origin"
    return "origin" in headers and headers["origin"].partition("://")[2] != headers["host"]
