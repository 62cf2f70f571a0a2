"""A bot that dialled in over a network, which may fail without a word."""

from collections.abc import Callable
from time import monotonic

from arena_proto.v1 import arena_pb2
from arena_server.clock import Clocks
from arena_server.connection import Connection, Reply
from arena_server.player import Player


class VisitingConnection(Connection):
    """After a timeout it is `overdue` until the bot is heard again, or for `patience` seconds.

    Such a bot cannot be restarted. Seated again at once, it would lose match after match to one
    long thought or one dead line.
    """

    def __init__(self, hello: arena_pb2.Hello, patience: float) -> None:
        super().__init__(hello)
        self._patience = patience
        self._heard = False
        self._overdue_until = 0.0

    @property
    def overdue(self) -> bool:
        return not self.closed.is_set() and monotonic() < self._overdue_until

    @property
    def ready(self) -> bool:
        return not (self.closed.is_set() or self.overdue)

    async def ask(
        self, turns: bytes, turn_ids: range, limit: float | None, on_thinking: Callable[[], None]
    ) -> Reply:
        self._heard = False
        reply = await super().ask(turns, turn_ids, limit, on_thinking)
        if not self._heard:
            self._overdue_until = monotonic() + self._patience
        return reply

    def receive(self, data: bytes) -> None:
        self._heard, self._overdue_until = True, 0.0
        super().receive(data)


class Visitor(Player):
    """Plays on the one connection, so that its table never waits for it to come back."""

    connection: Connection

    def __init__(self, connection: Connection, clocks: Clocks) -> None:
        super().__init__(clocks)
        self.connection = connection

    async def connect(self) -> Connection:
        return self.connection

    async def abandon(self) -> str:
        return self.connection.offence or "lost its connection"
