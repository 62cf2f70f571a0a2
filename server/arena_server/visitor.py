"""A bot that dialled in over a network, which may fail without a word."""

import asyncio
from collections.abc import Callable

from arena_proto.v1 import arena_pb2
from arena_server.clock import Clocks
from arena_server.connection import Connection, Reply
from arena_server.player import LOST_CONNECTION, Player


class VisitingConnection(Connection):
    """The connection of a bot that cannot be restarted.

    After a timeout it is `overdue` until the bot is heard again, or for `patience` seconds. Seated
    again at once, the bot would lose match after match to one long thought or one dead line.
    `on_ready` is called when it stops being overdue.
    """

    def __init__(
        self, hello: arena_pb2.Hello, patience: float, on_ready: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__(hello)
        self._patience, self._on_ready = patience, on_ready
        self._heard = False
        self._overdue_timer: asyncio.TimerHandle | None = None

    @property
    def overdue(self) -> bool:
        return not self.closed.is_set() and self._overdue_timer is not None

    @property
    def ready(self) -> bool:
        return not (self.closed.is_set() or self.overdue)

    async def ask(
        self, turns: bytes, turn_ids: range, limit: float | None, on_thinking: Callable[[], None]
    ) -> Reply:
        self._heard = False
        reply = await super().ask(turns, turn_ids, limit, on_thinking)
        if not self._heard:
            if self._overdue_timer is not None:
                self._overdue_timer.cancel()
            self._overdue_timer = self._loop.call_later(self._patience, self._end_overdue)
        return reply

    def receive(self, data: bytes) -> None:
        self._heard = True
        self._end_overdue()
        super().receive(data)

    def _end_overdue(self) -> None:
        if self._overdue_timer is not None:
            self._overdue_timer.cancel()
            self._overdue_timer = None
            self._on_ready()


class Visitor(Player):
    """A player with a single connection, so that its table never waits for it to come back."""

    connection: Connection

    def __init__(self, connection: Connection, clocks: Clocks) -> None:
        super().__init__(clocks)
        self.connection = connection

    async def connect(self) -> Connection:
        return self.connection

    async def abandon(self) -> str:
        return self.connection.offence or LOST_CONNECTION
