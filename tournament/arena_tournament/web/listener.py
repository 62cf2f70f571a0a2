"""A site's port, and the HTTP server on it."""

import socket
from collections.abc import Sequence

import uvicorn
from starlette.types import ASGIApp

from arena_tournament.model.errors import ArenaError
from arena_tournament.web.proxy import BehindProxies

#: In seconds, for the requests that are under way when the server is stopped.
LAST_REQUESTS_TIME = 2


def listen_on(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise ArenaError(
            f"cannot listen on {host}:{port}: {reason}. Choose another address with --listen."
        ) from error


def run_on(
    listener: socket.socket,
    app: ASGIApp,
    proxies: Sequence[str] = (),
    tls_files: Sequence[str] | None = None,
) -> None:
    """Serves until it is interrupted. It logs no request."""
    certificate, key = tls_files or (None, None)
    config = uvicorn.Config(
        BehindProxies(app, proxies),
        loop="asyncio",
        ws="none",
        log_level="warning",
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=LAST_REQUESTS_TIME,
        ssl_certfile=certificate,
        ssl_keyfile=key,
    )
    uvicorn.Server(config).run([listener])
