"""The gRPC service: turns streams into connections."""

import asyncio
from collections.abc import Callable
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from arena_proto.v1 import arena_pb2
from arena_server.connection import MESSAGE_BYTES, Connection
from arena_server.tickets import RefusedError

SERVICE_NAME = arena_pb2.DESCRIPTOR.services_by_name["ArenaService"].full_name

#: Makes a connection of a Hello, or raises `RefusedError`.
Admit = Callable[[arena_pb2.Hello], Connection]
_Context = grpc.aio.ServicerContext[bytes, bytes]

_OPTIONS = [
    # Or two servers would share a port silently.
    ("grpc.so_reuseport", 0),
    # A paused bot cannot answer a ping, and one that goes unanswered ends the stream.
    ("grpc.http2.bdp_probe", 0),
    # Above our own cap, so that the fault of a bot that passes it can name it.
    ("grpc.max_receive_message_length", 16 * MESSAGE_BYTES),
]
_LAST_WRITES_TIME = 1.0


class ArenaService:
    """The service that bots dial.

    Streams that have not said Hello are limited to `most_silent`, for `hello_time` seconds. The
    oldest makes way for a new one, so that silent clients cannot keep a real bot out.
    """

    def __init__(self, admit: Admit, hello_time: float | None = 10, most_silent: int = 256) -> None:
        self._admit = admit
        self._hello_time = hello_time
        self._most_silent = most_silent
        self._silent: dict[asyncio.Task[Any], None] = {}

    def make_server(self, *options: tuple[str, Any]) -> grpc.aio.Server:
        """Makes a server with no port yet. Messages stay bytes, to be sized before parsing."""
        server = grpc.aio.server(options=[*{**dict(_OPTIONS), **dict(options)}.items()])
        methods: dict[str, Any] = {"Play": grpc.stream_stream_rpc_method_handler(self._play)}
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(SERVICE_NAME, methods)]
        )
        return server

    async def _play(self, _requests: object, context: _Context) -> None:
        try:
            connection = self._admit(await self._read_hello(context))
        except RefusedError as refusal:
            await context.abort(refusal.status, str(refusal))
        reader = asyncio.create_task(_read(context, connection))
        writer = asyncio.create_task(_write(context, connection))
        try:
            await connection.closed.wait()
            await asyncio.wait([writer], timeout=_LAST_WRITES_TIME)
        finally:
            connection.close()
            reader.cancel()
            writer.cancel()
        if connection.offence:
            context.set_code(grpc.StatusCode.RESOURCE_EXHAUSTED)
            context.set_details(f"The bot {connection.offence}.")

    async def _read_hello(self, context: _Context) -> arena_pb2.Hello:
        data = await self._read_first(context)
        try:
            request = arena_pb2.PlayRequest.FromString(data if isinstance(data, bytes) else b"")
        except DecodeError:
            request = arena_pb2.PlayRequest()
        if not request.HasField("hello"):
            raise RefusedError(
                grpc.StatusCode.INVALID_ARGUMENT,
                "The first message must be a PlayRequest that holds a Hello.",
            )
        return request.hello

    async def _read_first(self, context: _Context) -> object:
        if len(self._silent) >= self._most_silent:
            oldest = next(iter(self._silent))
            del self._silent[oldest]
            oldest.cancel()
        read = asyncio.create_task(context.read())
        self._silent[read] = None
        try:
            await asyncio.wait([read], timeout=self._hello_time)
        finally:
            self._silent.pop(read, None)
            # A cancelled read spoils the next one, but after this one there is none.
            late = read.cancel()
        if late:
            raise RefusedError(
                grpc.StatusCode.DEADLINE_EXCEEDED,
                f"No Hello came within {self._hello_time:g} s. Send it as the first message.",
            )
        if read.cancelled():
            raise RefusedError(
                grpc.StatusCode.RESOURCE_EXHAUSTED,
                "Too many clients have connected without saying Hello. Send it at once.",
            )
        return read.result()


async def _read(context: _Context, connection: Connection) -> None:
    try:
        while not connection.closed.is_set() and isinstance(data := await context.read(), bytes):
            connection.receive(data)
    except grpc.aio.BaseError:
        pass
    finally:
        connection.close()


async def _write(context: _Context, connection: Connection) -> None:
    try:
        while (response := await connection.next_response()) is not None:
            await context.write(response)
    except (grpc.aio.BaseError, asyncio.InvalidStateError):
        connection.close()
