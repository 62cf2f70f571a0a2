"""A game server on a port that strangers may reach."""

import asyncio
import os
import resource
import shlex
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

import grpc

from arena_server.clock import Clocks
from arena_server.connection import MESSAGE_BYTES
from arena_server.service import Admit, ArenaService
from arena_tournament.remote.certificates import identity_of
from arena_tournament.remote.endpoint import Endpoint

_MOST_CONNECTIONS = 4096
_MOST_STREAMS_A_CONNECTION = 256
#: Kept from strangers' connections, for the results and the launched bots.
_OWN_FILES = 512
_PING_MARGIN = 10.0
_PAUSE_IN_A_DEBUGGER = 3600.0
_LAST_WRITES_TIME = 1.0
_UNWINDING_STEPS, _UNWINDING_STEP_TIME = 8, 0.005


class Patience(NamedTuple):
    """How long a client may keep silent, in seconds."""

    #: For each of its handshake, its first stream and its Hello.
    hello: float = 10.0
    between_pings: float = 10.0
    ping: float = _PING_MARGIN

    @classmethod
    def under(cls, clocks: Iterable[Clocks]) -> Self:
        """Makes the patience that bots with these clocks need.

        A bot with one thread answers no ping while it thinks, nor does one in a debugger.
        """
        longest = max(
            _PAUSE_IN_A_DEBUGGER if move_time is None else move_time + time_bank
            for move_time, time_bank in clocks
        )
        return cls(ping=longest + _PING_MARGIN)

    @property
    def longest_silence(self) -> float:
        """The seconds after which a silent connection is certain to have been dropped."""
        return 2 * (self.between_pings + self.ping)


class Listener:
    """A game server's port. A self-signed certificate is kept in `tls_folder`."""

    def __init__(self, endpoint: Endpoint, tls_folder: Path, patience: Patience) -> None:
        # Or every stranger's failed handshake would print a line. gRPC reads it at its first use.
        os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
        self.endpoint, self.patience = endpoint, patience
        self._identity = identity_of(endpoint, tls_folder)
        self._port = endpoint.listen.port

    def variables(self, token: str | None = None) -> str:
        """What a bot needs in its environment, as a shell takes it."""
        variables = {"ARENA_ADDRESS": str(self.endpoint.dialled(self._port))}
        if self._identity and self._identity.to_trust:
            variables["ARENA_CA"] = str(self._identity.to_trust.resolve())
        elif self._identity:
            variables["ARENA_TLS"] = "1"
        if token:
            variables["ARENA_TOKEN"] = token
        return " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())

    @asynccontextmanager
    async def open(
        self, admit: Admit, extend: Callable[[grpc.aio.Server], Awaitable[None]] | None = None
    ) -> AsyncIterator[None]:
        """Listens on the port.

        Streams that are open at the end get UNAVAILABLE, which tells a bot to dial again.
        """
        server = ArenaService(admit, self.patience.hello).make_server(*self._options().items())
        if extend:
            await extend(server)
        target = str(self.endpoint.listen)
        try:
            if self._identity:
                pair = self._identity.key, self._identity.chain
                self._port = server.add_secure_port(target, grpc.ssl_server_credentials([pair]))
            else:
                self._port = server.add_insecure_port(target)
        except RuntimeError as error:
            raise self.endpoint.cannot_listen("gRPC cannot use it") from error
        await server.start()
        grace = None
        try:
            yield
            grace = _LAST_WRITES_TIME
        finally:
            await server.stop(grace)
            # gRPC's own tasks for the calls need a few more turns of the loop. If the loop ends
            # first, each prints a traceback.
            for _ in range(_UNWINDING_STEPS):
                await asyncio.sleep(_UNWINDING_STEP_TIME)

    def _options(self) -> dict[str, int]:
        hello, between_pings, ping = (min(int(s * 1000), 2**31 - 2) for s in self.patience)
        return {
            "grpc.server_handshake_timeout_ms": hello,
            "grpc.max_connection_idle_ms": hello,
            "grpc.max_allowed_incoming_connections": _room_for_connections(),
            "grpc.max_concurrent_streams": _MOST_STREAMS_A_CONNECTION,
            "grpc.max_receive_message_length": 2 * MESSAGE_BYTES,
            # Pings hold a NAT's mapping open, and free the token of a line that has died.
            "grpc.keepalive_time_ms": between_pings,
            "grpc.keepalive_timeout_ms": ping,
            "grpc.http2.ping_timeout_ms": ping,
            "grpc.keepalive_permit_without_calls": 1,
            "grpc.http2.max_pings_without_data": 0,
            # Bots ping too, to notice a dead line from their side.
            "grpc.http2.min_ping_interval_without_data_ms": 1000,
        }


def _room_for_connections() -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_CONNECTIONS + _OWN_FILES
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return _MOST_CONNECTIONS
    with suppress(ValueError, OSError):
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
        soft = most
    return max(soft - _OWN_FILES, soft // 2)
