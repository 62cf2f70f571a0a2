"""One bot process seated at many tables, which take turns with it."""

import asyncio
from collections.abc import Callable

from arena_proto.v1 import arena_pb2
from arena_server.connection import Connection, Reply
from arena_server.player import CannotStartError, Player


class SharedBot:
    """A bot that tables queue for. Its clock runs only while it has a table's turn."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.floor = asyncio.Lock()
        #: Numbers the turns of all its tables, so that an answer never fits another table's turn.
        self.numbering = Connection(arena_pb2.Hello())

    def seat(self) -> Player:
        """Returns its player for one match."""
        return _SharedSeat(self)


class _Relay(Connection):
    """A table's line to the bot, which closes only if the bot is lost in that table's turn."""

    def __init__(self, bot: SharedBot) -> None:
        super().__init__(arena_pb2.Hello())
        self._bot = bot
        self.reason = ""

    def turn_ids(self, count: int) -> range:
        return self._bot.numbering.turn_ids(count)

    async def ask(
        self, turns: bytes, turn_ids: range, limit: float | None, on_thinking: Callable[[], None]
    ) -> Reply:
        player = self._bot.player
        async with self._bot.floor:
            try:
                connection = player.connection or await player.connect()
            except CannotStartError as error:
                self.reason = error.as_fault()
                self.close()
                return Reply(None, 0.0)
            player.resume()
            reply = await connection.ask(turns, turn_ids, limit, on_thinking)
            self.stopwatch.timing = connection.stopwatch.timing
            if reply.moves is None:
                if connection.closed.is_set():
                    self.close()
                self.reason = await player.abandon()
            return reply

    def tell(self, end: arena_pb2.MatchEnd) -> None:
        if connection := self._bot.player.connection:
            connection.tell(end)

    def flush(self) -> None:
        if connection := self._bot.player.connection:
            connection.flush()


class _SharedSeat(Player):
    connection: _Relay

    def __init__(self, bot: SharedBot) -> None:
        super().__init__(bot.player.clocks)
        self._bot = bot
        self.connection = _Relay(bot)

    async def connect(self) -> Connection:
        return self.connection

    async def abandon(self) -> str:
        return self.connection.reason

    def explain(self, message: str) -> tuple[str, str]:
        return self._bot.player.explain(message)

    def explain_in(self, match_id: str, message: str) -> tuple[str, str]:
        return self._bot.player.explain_in(match_id, message)
