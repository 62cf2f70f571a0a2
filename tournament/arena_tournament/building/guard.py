"""A confined build's only way out: an HTTP proxy on a unix socket, outside its sandbox.

The sandbox has a network of its own, in which `relay_process` passes ports on to these sockets.
"""

import asyncio
import re
import socket
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from arena_tournament.building.addresses import is_loopback
from arena_tournament.building.registries import Destination, Registries, destination_of
from arena_tournament.building.routes import Connection, RefusedError, Routes

Reader = asyncio.StreamReader
Writer = asyncio.StreamWriter

_FIRST_PORT = 3128
_MOST_CONNECTIONS = 128
_PIECE_BYTES = 2**16
_REQUEST = re.compile(r"(CONNECT|GET|HEAD|POST) ([!-~]+) HTTP/1\.[01]")
_HEADER = re.compile(r"([\w-]+):[ \t]*([\t -~]*)", re.ASCII)
_HOST = re.compile(r"[a-z0-9_.:-]{1,253}")
_NOT_PASSED_ON = re.compile("host|connection|keep-alive|upgrade|transfer-encoding|proxy-.*")
_RULE = "a build reaches only the organiser's registries, and public addresses on ports 80 and 443"


class Guard:
    """Serves in a thread, for `with`. `folder` gets a socket for each port, named by its number."""

    def __init__(self, folder: Path, registries: Registries) -> None:
        self.folder, self.routes = folder, Routes(registries)
        #: What was refused, in sentences.
        self.refusals: dict[Destination, str] = {}
        # Go never sends localhost to a proxy, so a registry there gets its port in the sandbox.
        self._local = {one.port: one for one in registries.addresses if is_loopback(one.host)}
        #: The proxy's port within the sandbox.
        self.port = next(port for port in count(_FIRST_PORT) if port not in self._local)
        self._places = asyncio.Semaphore(_MOST_CONNECTIONS)
        self._closing = asyncio.Event()

    def __enter__(self) -> Self:
        with ExitStack() as held:
            listeners = {}
            for port in (self.port, *self._local):
                listener = listeners[port] = held.enter_context(socket.socket(socket.AF_UNIX))
                listener.bind(str(self.folder / str(port)))
                listener.listen(_MOST_CONNECTIONS)
                listener.setblocking(False)
            self._loop = asyncio.new_event_loop()
            self._thread = threading.Thread(target=self._run, args=[listeners], daemon=True)
            self._thread.start()
            self._listeners = held.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        self._listeners.close()

    def _run(self, listeners: dict[int, socket.socket]) -> None:
        async def serve() -> None:
            async with asyncio.TaskGroup() as group:
                for port, listener in listeners.items():
                    local = self._local.get(port)
                    answer = partial(self._forward, local) if local else self._proxy
                    group.create_task(self._accept(listener, answer, group.create_task))
                await self._closing.wait()
                for task in asyncio.all_tasks() - {asyncio.current_task()}:
                    task.cancel()

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(serve())

    async def _accept(
        self,
        listener: socket.socket,
        answer: Callable[[Reader, Writer], Awaitable[None]],
        start: Callable[[Coroutine[Any, Any, None]], object],
    ) -> None:
        async def serve(client: socket.socket) -> None:
            try:
                reader, writer = await asyncio.open_unix_connection(sock=client)
                try:
                    with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
                        await answer(reader, writer)
                    await _flush(writer)
                finally:
                    writer.transport.abort()
            finally:
                self._places.release()

        while True:
            # Before accepting, so that a build cannot use up this process's files.
            await self._places.acquire()
            client, _ = await self._loop.sock_accept(listener)
            start(serve(client))

    async def _forward(self, registry: Destination, reader: Reader, writer: Writer) -> None:
        await _join(reader, writer, await self.routes.open(registry, tunnel=True))

    async def _proxy(self, reader: Reader, writer: Writer) -> None:
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().split("\r\n")[:-2]
        if not (request := _REQUEST.fullmatch(first)):
            return _answer(writer, "400 Bad Request")
        method, tunnel = request[1], request[1] == "CONNECT"
        url = urlsplit(f"//{request[2]}" if tunnel else request[2])
        destination = destination_of(url)
        if not _HOST.fullmatch(destination.host) or not (tunnel or url.scheme == "http"):
            return _answer(writer, "400 Bad Request")
        try:
            server = await self.routes.open(destination, tunnel)
        except RefusedError:
            if len(self.refusals) < 10:
                self.refusals[destination] = f"{destination} was refused: {_RULE}"
            return _answer(writer, "403 Forbidden")
        except OSError:
            return _answer(writer, "502 Bad Gateway")
        if tunnel:
            writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            return await _join(reader, writer, server)
        # The request is written anew and nothing follows it, or a second one could be slipped past
        # us to the organiser's proxy.
        headers = {found[1].lower(): found[2] for found in map(_HEADER.fullmatch, lines) if found}
        host = str(destination).removesuffix(":80")
        target = (url.path or "/") + (f"?{url.query}" if url.query else "")
        target = target if server.for_proxy is None else f"http://{host}{target}"
        length = headers.pop("content-length", "")
        size = int(length) if length.isdigit() and len(length) < 10 and method == "POST" else 0
        head = f"{method} {target} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n"
        head += "".join(
            f"{k}: {v}\r\n" for k, v in headers.items() if not _NOT_PASSED_ON.fullmatch(k)
        )
        head += f"Content-Length: {size}\r\n" * (method == "POST") + (server.for_proxy or "")
        try:
            server.writer.write(f"{head}\r\n".encode())
            while size and (piece := await reader.read(min(size, _PIECE_BYTES))):
                size -= len(piece)
                server.writer.write(piece)
                await server.writer.drain()
            await _copy(server.reader, writer)
        finally:
            server.writer.transport.abort()


def _answer(writer: Writer, status: str) -> None:
    writer.write(f"HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode())


async def _join(reader: Reader, writer: Writer, server: Connection) -> None:
    """Passes bytes both ways, until the server has said all."""
    sending = asyncio.create_task(_copy(reader, server.writer))
    try:
        await _copy(server.reader, writer)
    finally:
        sending.cancel()
        server.writer.transport.abort()


async def _copy(reader: Reader, writer: Writer) -> None:
    with suppress(OSError):
        while piece := await reader.read(_PIECE_BYTES):
            writer.write(piece)
            await writer.drain()
    with suppress(OSError, RuntimeError):
        if writer.can_write_eof():
            writer.write_eof()
        else:
            writer.close()


async def _flush(writer: Writer) -> None:
    writer.close()
    with suppress(OSError):
        await writer.wait_closed()
