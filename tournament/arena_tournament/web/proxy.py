"""Believes what the organiser's proxies say of a request, and no one else."""

from collections.abc import Sequence
from ipaddress import ip_address, ip_network
from typing import Any

from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

_LOOPBACK = ("127.0.0.0/8", "::1/128")


class BehindProxies:
    """Middleware that takes a visitor's address and scheme from a proxy's headers.

    This machine counts as a proxy. If others are named, they and it are the only way in: a direct
    request would have gone round their TLS.
    """

    def __init__(self, app: Any, proxies: Sequence[str]) -> None:
        trusted = [*_LOOPBACK, *proxies]
        self._app: Any = ProxyHeadersMiddleware(app, trusted)
        self._only_from = [ip_network(network) for network in trusted] if proxies else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and self._only_from:
            peer = ip_address(scope["client"][0])
            if not any(peer in network for network in self._only_from):
                app = PlainTextResponse("This server answers only its proxy. See --proxy.\n", 403)
        await app(scope, receive, send)
