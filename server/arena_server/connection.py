"""One bot's stream, after its Hello."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from google.protobuf.message import DecodeError

from arena_games.wire import nested
from arena_proto.v1 import arena_pb2
from arena_server.causes import Cause, Reason
from arena_server.clock import Stopwatch

MESSAGE_BYTES = 2**20
_MOST_UNSENT_BYTES = 32 * 2**20
_MOST_STRAY_MESSAGES = 1000
_MOST_STRAY_BYTES = 8 * 2**20
_TURN_IDS = 2**31


class Reply(NamedTuple):
    #: In the order of the turns; None if they came too late or the connection was lost.
    moves: list[arena_pb2.Move] | None
    seconds: float


class Connection:
    """A bot's stream, which the service feeds with `receive` and empties with `next_response`."""

    def __init__(self, hello: arena_pb2.Hello) -> None:
        self.name = hello.name
        self.games = tuple(hello.games)
        self.one_match_at_a_time = hello.one_match_at_a_time
        self.max_batch = 1 if self.one_match_at_a_time else max(1, hello.max_batch)
        self.closed = asyncio.Event()
        #: The rule that the bot broke, if that is why the connection was closed.
        self.offence: str | None = None
        self._loop = asyncio.get_running_loop()
        self.stopwatch = Stopwatch()
        self._unsent: deque[bytes] = deque()
        self._unsent_bytes = 0
        self._sendable: asyncio.Future[None] | None = None
        self._ended: list[bytes] = []
        self._next_turn_id = 1
        self._asked = range(0)
        self._moves: dict[int, arena_pb2.Move] = {}
        self._answered: asyncio.Future[None] | None = None
        self._stray_messages = self._stray_bytes = 0

    def turn_ids(self, count: int) -> range:
        if self._next_turn_id + count > _TURN_IDS:
            self._next_turn_id = 1
        self._next_turn_id += count
        return range(self._next_turn_id - count, self._next_turn_id)

    async def ask(
        self, turns: bytes, turn_ids: range, limit: float | None, on_thinking: Callable[[], None]
    ) -> Reply:
        """Sends an encoded response, and waits up to `limit` seconds for all its answers."""
        if self.closed.is_set():
            return Reply(None, 0.0)

        def on_tick(seconds: float) -> None:
            on_thinking()
            if limit is not None and seconds > limit:
                _resolve(self._answered)

        moves: dict[int, arena_pb2.Move] = {}
        self._asked, self._moves, self._answered = turn_ids, moves, self._loop.create_future()
        self._send(turns)
        self.stopwatch.start(on_tick, limit)
        try:
            await self._answered
        finally:
            seconds = self.stopwatch.stop()
            self._asked = range(0)
        if len(moves) < len(turn_ids) or (limit is not None and seconds > limit):
            return Reply(None, seconds)
        self._stray_messages = self._stray_bytes = 0
        return Reply([moves[turn_id] for turn_id in turn_ids], seconds)

    def tell(self, end: arena_pb2.MatchEnd) -> None:
        """Holds a match's end back, to travel with the next turns or at `flush`."""
        self.tell_encoded(nested(2, end.SerializeToString()))

    def tell_encoded(self, response: bytes) -> None:
        """Does as `tell`, with a serialised response that holds the end."""
        self._ended.append(response)

    def flush(self) -> None:
        if self._ended:
            self._send(b"")

    def close(self, offence: str | None = None) -> None:
        if not self.closed.is_set():
            self.offence = offence
            self.closed.set()
            _resolve(self._answered)
            _resolve(self._sendable)

    def receive(self, data: bytes) -> None:
        if len(data) > MESSAGE_BYTES:
            self.close(
                Reason(
                    f"sent a message over the cap of {MESSAGE_BYTES >> 20} MB", Cause.MESSAGE_CAP
                )
            )
            return
        try:
            request = arena_pb2.PlayRequest.FromString(data)
        except DecodeError:
            self.close(Reason("sent a message that is not a PlayRequest", Cause.BAD_MESSAGE))
            return
        asked, moves = self._asked, self._moves
        before = len(moves)
        for move in request.moves:
            turn_id = move.turn_id
            if turn_id in asked and turn_id not in moves:
                moves[turn_id] = move
        if len(moves) == before:
            self._count_stray(len(data))
        elif len(moves) == len(asked):
            _resolve(self._answered)

    async def next_response(self) -> bytes | None:
        """Waits for the next message to send. Returns None once it is closed and all is sent."""
        while not self._unsent:
            if self.closed.is_set():
                return None
            self._sendable = self._loop.create_future()
            await self._sendable
        self._unsent_bytes -= len(self._unsent[0])
        return self._unsent.popleft()

    def _count_stray(self, size: int) -> None:
        self._stray_messages += 1
        self._stray_bytes += size
        if self._stray_messages > _MOST_STRAY_MESSAGES or self._stray_bytes > _MOST_STRAY_BYTES:
            offence = (
                f"flooded the stream: the cap is {_MOST_STRAY_MESSAGES} messages or "
                f"{_MOST_STRAY_BYTES >> 20} MB that answer no turn"
            )
            self.close(Reason(offence, Cause.FLOODED))

    def _send(self, turns: bytes) -> None:
        pieces: list[bytes] = []
        size = 0
        for piece in (*self._ended, turns):
            if size and size + len(piece) >= MESSAGE_BYTES:
                self._unsent.append(b"".join(pieces))
                pieces, size = [], 0
            pieces.append(piece)
            size += len(piece)
            self._unsent_bytes += len(piece)
        if size:
            self._unsent.append(b"".join(pieces))
        self._ended.clear()
        _resolve(self._sendable)
        if self._unsent_bytes > _MOST_UNSENT_BYTES:
            offence = f"stopped reading: the cap is {_MOST_UNSENT_BYTES >> 20} MB left unread"
            self.close(Reason(offence, Cause.NOT_READING))


def _resolve(future: asyncio.Future[None] | None) -> None:
    if future is not None and not future.done():
        future.set_result(None)
