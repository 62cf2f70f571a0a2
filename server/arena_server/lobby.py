"""The practice lobby: seats the bots that dial in, at many tables at once."""

import asyncio
import random
import secrets
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import Protocol

import grpc

from arena_games.game import AnyGame
from arena_games.record import Record
from arena_proto.v1 import arena_pb2
from arena_server.clock import Clocks
from arena_server.evidence import with_evidence
from arena_server.player import Player
from arena_server.seating import SeatedMatch
from arena_server.sharing import SharedBot
from arena_server.table import play_table
from arena_server.tasks import task_group
from arena_server.tickets import RefusedError
from arena_server.visitor import VisitingConnection, Visitor

MOST_VISITORS = 1000
#: Bots that stay for good look for other opponents after so many matches.
_MATCHES_TOGETHER = 10
_LONGEST_BREAK = 0.2
_LONGEST_NAME = 64


@dataclass(eq=False)
class Opponents:
    """The server's own bots for all seats of a table but one."""

    name: str
    bots: Sequence[SharedBot]
    tables: int = 0
    #: Held for each match, if the bots have asked for one at a time.
    in_match: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(eq=False)
class Room:
    game: AnyGame
    clocks: Clocks
    #: Empty: the visitors play each other.
    opponents: Sequence[Opponents] = ()
    waiting: list["Visit"] = field(default_factory=list)
    #: Whether the server's own bots have asked for that.
    one_match_at_a_time: bool = False


@dataclass(eq=False)
class Visit:
    """One connection's time in the lobby."""

    name: str
    room: Room
    connection: VisitingConnection
    matches: int = 0
    #: Sole first places.
    wins: int = 0
    faults: int = 0
    #: Set when it is neither waiting nor at a table.
    free: asyncio.Event = field(default_factory=asyncio.Event)


#: The released name.
Stay = Visit


class Audience(Protocol):
    def arrived(self, visit: Visit) -> None: ...

    def played(self, match_id: str, game: str, names: Sequence[str], record: Record) -> None: ...

    def left(self, visit: Visit) -> None: ...


class Lobby:
    """Seats each bot in the first room whose game it plays, for `matches` (None: for good)."""

    def __init__(
        self, rooms: Sequence[Room], matches: int | None, patience: float, audience: Audience
    ) -> None:
        self._rooms, self._patience, self._audience = rooms, patience, audience
        self._matches = matches or inf
        self._names = {opponents.name for room in rooms for opponents in room.opponents}
        self._arrivals: asyncio.Queue[Visit] = asyncio.Queue()

    def admit(self, hello: arena_pb2.Hello) -> VisitingConnection:
        rooms = [room for room in self._rooms if not hello.games or room.game.name in hello.games]
        if not rooms:
            played = " or ".join(room.game.name for room in self._rooms)
            raise RefusedError(
                grpc.StatusCode.FAILED_PRECONDITION,
                f"Its Hello offers {', '.join(hello.games)[:200]}, but this server plays {played}.",
            )
        if len(self._names) >= MOST_VISITORS:
            raise RefusedError(
                grpc.StatusCode.RESOURCE_EXHAUSTED,
                f"The server is full, with {MOST_VISITORS} bots. Try again later.",
            )
        connection = VisitingConnection(hello, self._patience)
        self._arrivals.put_nowait(Visit(self._claim_name(hello.name), rooms[0], connection))
        return connection

    async def run(self) -> None:
        """Seats the bots that arrive, until it is cancelled."""
        async with task_group() as self._tasks:
            while True:
                self._tasks.create_task(self._attend(await self._arrivals.get()))

    def _claim_name(self, written: str) -> str:
        name = stem = " ".join(written[:_LONGEST_NAME].split()) or "unnamed"
        numbers = count(2)
        while name in self._names:
            name = f"{stem} #{next(numbers)}"
        self._names.add(name)
        return name

    async def _attend(self, visit: Visit) -> None:
        connection = visit.connection
        self._audience.arrived(visit)
        watch = self._tasks.create_task(_unqueue_when_gone(visit))
        while not connection.closed.is_set():
            if connection.ready:
                self._queue(visit)
                await visit.free.wait()
            if visit.matches >= self._matches:
                connection.close()
            else:
                # Uneven breaks let bots from different tables meet.
                await asyncio.sleep(random.uniform(0, _LONGEST_BREAK))
        await watch
        self._names.remove(visit.name)
        self._audience.left(visit)

    def _queue(self, visit: Visit) -> None:
        room = visit.room
        visit.free.clear()
        room.waiting.append(visit)
        if room.opponents or len(room.waiting) == room.game.players:
            party, room.waiting = room.waiting, []
            self._tasks.create_task(self._play_together(room, party))

    async def _play_together(self, room: Room, party: Sequence[Visit]) -> None:
        opponents = min(room.opponents, key=lambda some: some.tables, default=Opponents("", ()))
        # Bots that came for a number of matches stay together, so that none is left over.
        wanted = min(self._matches - visit.matches for visit in party)
        seated: list[Visit | SharedBot] = [*party, *opponents.bots]
        random.shuffle(seated)
        opponents.tables += 1
        for _ in range(_MATCHES_TOGETHER if wanted == inf else int(wanted)):
            if not all(visit.connection.ready for visit in party):
                break
            async with opponents.in_match if room.one_match_at_a_time else nullcontext():
                await self._play(room, seated, opponents.name)
            seated.append(seated.pop(0))
        opponents.tables -= 1
        for visit in party:
            visit.free.set()

    async def _play(self, room: Room, seated: Sequence[Visit | SharedBot], opponent: str) -> None:
        players: list[Player] = [
            Visitor(bot.connection, room.clocks) if isinstance(bot, Visit) else bot.seat()
            for bot in seated
        ]
        seeds = [secrets.randbits(32) for _ in seated]
        match = SeatedMatch(
            secrets.token_hex(8), room.game, secrets.token_bytes(32), players, seeds
        )
        await play_table([match], 1, lambda _: None)
        record = match.record
        for seat, bot in enumerate(seated):
            if isinstance(bot, Visit):
                bot.matches += 1
                bot.wins += record.ranks[seat] == 1 and record.ranks.count(1) == 1
                bot.faults += any(fault.seat == seat for fault in record.faults)
        names = [bot.name if isinstance(bot, Visit) else opponent for bot in seated]
        self._audience.played(match.id, room.game.name, names, _with_timings(match))


def _with_timings(match: SeatedMatch) -> Record:
    """Returns the match's record, with what was measured added to each timeout's message."""
    faults = tuple(
        fault._replace(message=with_evidence(fault.message, diagnosis.evidence))
        if (diagnosis := match.seats[fault.seat].diagnosis)
        else fault
        for fault in match.record.faults
    )
    return match.record._replace(faults=faults)


async def _unqueue_when_gone(visit: Visit) -> None:
    await visit.connection.closed.wait()
    if visit in visit.room.waiting:
        visit.room.waiting.remove(visit)
        visit.free.set()
