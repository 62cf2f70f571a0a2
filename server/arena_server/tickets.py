"""Who may connect. A token is good for one bot's seats, and for one connection at a time."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from hashlib import sha256

import grpc

from arena_proto.v1 import arena_pb2
from arena_server.causes import Cause, Reason
from arena_server.connection import Connection

MakeConnection = Callable[[arena_pb2.Hello], Connection]


class RefusedError(Exception):
    """A client is turned away with a status and a sentence."""

    def __init__(self, status: grpc.StatusCode, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


def new_token() -> str:
    return secrets.token_hex(20)


def hash_token(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def bad_token(hello: arena_pb2.Hello) -> RefusedError:
    problem = "is not one of this server's" if hello.token else "is missing"
    return RefusedError(
        grpc.StatusCode.UNAUTHENTICATED,
        f"The token in Hello {problem}. Send the value of ARENA_TOKEN.",
    )


class Ticket:
    """The place of a bot that is expected."""

    def __init__(self, games: Sequence[str], make_connection: MakeConnection = Connection) -> None:
        self.games = games
        self._make_connection = make_connection
        #: Why the bearer was last turned away.
        self.refusal: str | None = None
        self._connection: Connection | None = None
        self._arrived = asyncio.Event()

    @property
    def connection(self) -> Connection | None:
        """The open connection, if there is one."""
        if self._connection is None or self._connection.closed.is_set():
            return None
        return self._connection

    async def arrival(self) -> Connection:
        while (connection := self.connection) is None:
            self._arrived.clear()
            await self._arrived.wait()
        return connection

    def admit(self, hello: arena_pb2.Hello) -> Connection:
        if self.connection is not None:
            raise RefusedError(
                grpc.StatusCode.ALREADY_EXISTS,
                "Another connection is using this token. Stop that bot; or, if its line has died, "
                "try again when the server has dropped it.",
            )
        if hello.games and (missing := [game for game in self.games if game not in hello.games]):
            offered = ", ".join(hello.games)[:200]
            sentence = f"Its Hello offers {offered}, but it is to play {', '.join(missing)}."
            self.refusal = Reason(sentence, Cause.WRONG_GAME)
            raise RefusedError(grpc.StatusCode.FAILED_PRECONDITION, self.refusal)
        self._connection, self.refusal = self._make_connection(hello), None
        self._arrived.set()
        return self._connection


class Tickets:
    """The tickets of a server's bots, which it knows only by their tokens' hashes."""

    def __init__(self, make_connection: MakeConnection = Connection) -> None:
        self._make_connection = make_connection
        self._by_hash: dict[str, Ticket] = {}

    def issue(self, token_hash: str, games: Sequence[str]) -> Ticket:
        self._by_hash[token_hash] = Ticket(games, self._make_connection)
        return self._by_hash[token_hash]

    def revoke(self, token_hash: str) -> None:
        ticket = self._by_hash.pop(token_hash, None)
        if ticket is not None and ticket.connection is not None:
            ticket.connection.close()

    def admit(self, hello: arena_pb2.Hello) -> Connection:
        ticket = self._by_hash.get(hash_token(hello.token))
        if ticket is None:
            raise bad_token(hello)
        return ticket.admit(hello)
