"""A game server with the bots that it launches: a block in, records out."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Self

from arena_server.player import Player
from arena_server.seating import SeatedMatch
from arena_server.service import ArenaService
from arena_server.table import play_table
from arena_server.tickets import Tickets
from arena_tournament.hosting.deals import Fixture, fixture
from arena_tournament.launch import linux
from arena_tournament.launch.janitor import Janitor
from arena_tournament.launch.launcher import Launcher
from arena_tournament.launch.sandbox import sandbox_problem
from arena_tournament.launch.snapshot import unpack_snapshot
from arena_tournament.launch.warm_players import WarmPlayers
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Sandbox
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.store.packing import pack

SWITCHED_OFF = "the league says `sandbox: none`"
_MOST_STREAMS_A_CONNECTION = 4


@dataclass(frozen=True)
class HostSettings:
    sandbox: Sandbox = "auto"
    #: Folders that a sandboxed bot must not see even if they lie inside the system's or a mount.
    hidden: tuple[Path, ...] = ()
    #: Where the hosts of one machine share unpacked snapshots. None: this host has its own.
    shared_snapshots: Path | None = None


def why_unconfined(sandbox: Sandbox) -> str | None:
    """Why bots will run without the sandbox here, if they will. Raises if it is required."""
    problem = SWITCHED_OFF if sandbox == "none" else sandbox_problem()
    if problem and sandbox == "required":
        raise ArenaError(f"the league says `sandbox: required`, but {problem}")
    return problem


class Host:
    """Use it as `async with`. Nothing that it starts outlives it, or this process."""

    #: The gRPC target of its server, on a unix socket or loopback.
    address: str
    pool: WarmPlayers

    def __init__(self, settings: HostSettings) -> None:
        self.unconfined = why_unconfined(settings.sandbox)
        self.tickets = Tickets()
        self._settings = settings

    async def __aenter__(self) -> Self:
        self._janitor = janitor = Janitor(self._settings.shared_snapshots)
        self._snapshots = self._settings.shared_snapshots or janitor.folder / "snapshots"
        self._snapshots.mkdir(exist_ok=True)
        # A bot's start time already bounds the wait for its Hello.
        self._server = ArenaService(self.tickets.admit, hello_time=None).make_server(
            ("grpc.max_concurrent_streams", _MOST_STREAMS_A_CONNECTION)
        )
        if linux.is_linux():
            self.address = f"unix://{janitor.folder}/arena.sock"
            self._server.add_insecure_port(self.address)
        else:
            self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        await self._server.start()
        sandboxed, hidden = self.unconfined is None, self._settings.hidden
        self.pool = WarmPlayers(
            Launcher(self.address, self._snapshots, janitor, sandboxed, hidden), self.tickets
        )
        return self

    async def __aexit__(self, kind: object, *exception: object) -> None:
        try:
            await self.pool.close(gently=kind is None)
            await self._server.stop(None)
        finally:
            self._janitor.close()

    def has_snapshot(self, version: str) -> bool:
        return (self._snapshots / version).is_dir()

    def add_snapshot(self, archive: Path) -> None:
        """Unpacks `<version>.tar`, as a bot's snapshot must be before it can be launched."""
        if self.has_snapshot(archive.stem):
            return
        draft = Path(tempfile.mkdtemp(dir=self._snapshots))
        try:
            unpack_snapshot(archive, draft / "files")
            try:
                os.rename(draft / "files", self._snapshots / archive.stem)
            except OSError:
                if not self.has_snapshot(archive.stem):
                    raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    async def play(self, block: Block, guests: Mapping[str, Player] | None = None) -> BlockResult:
        """`guests` are the players of the block's remote bots, by name. They are waited for."""
        started = monotonic()
        launched = [bot for bot in block.bots if not bot.remote]
        if block.retry:
            self.pool.retire(launched)
        self.pool.restore_batches(launched)
        lanes = block.conditions.players if block.conditions.paired else 1
        played: dict[int, PlayedMatch] = {}
        for lane in range(lanes):
            with self.pool.borrow(launched, lane) as borrowed:
                by_name = {player.spec.name: player for player in borrowed} | dict(guests or {})
                await asyncio.gather(*(guest.connect() for guest in (guests or {}).values()))
                players = [by_name[bot.name] for bot in block.bots]
                played |= await _play_lane(block, block.numbers[lane::lanes], players)
        matches = [played[number] for number in block.numbers]
        thinking = [0.0] * len(block.bots)
        for match in matches:
            for seat in match.seats:
                thinking[seat.slot] += seat.seconds
        return BlockResult(
            pack(matches),
            self.unconfined,
            monotonic() - started,
            tuple(thinking),
            sum(len(match.record.faults) for match in matches),
            _with_faults(self.pool.take_output(), block, matches),
        )


async def _play_lane(
    block: Block, numbers: range, players: Sequence[Player]
) -> dict[int, PlayedMatch]:
    game = block.conditions.rules()
    in_flight: dict[SeatedMatch, tuple[int, Fixture]] = {}
    played = {}

    def seat_matches() -> Iterator[SeatedMatch]:
        for number in numbers:
            drawn = fixture(block.key, number, game.players, block.conditions.paired)
            by_seat = [players[slot] for slot in drawn.slots]
            seated = SeatedMatch(drawn.match_id, game, drawn.deal_key, by_seat, drawn.seeds)
            in_flight[seated] = number, drawn
            yield seated

    def on_end(seated: SeatedMatch) -> None:
        number, drawn = in_flight.pop(seated)
        seats = tuple(
            PlayedSeat(slot, seat.decisions, seat.seconds, seat.seed)
            for slot, seat in zip(drawn.slots, seated.seats, strict=True)
        )
        played[number] = PlayedMatch(drawn.match_id, drawn.deal_id, seats, seated.record)

    await play_table(seat_matches(), block.batch, on_end, block.starts)
    return played


def _with_faults(
    logs: dict[str, str], block: Block, matches: Sequence[PlayedMatch]
) -> dict[str, str]:
    for match in matches:
        for fault in match.record.faults:
            name = block.bots[match.seats[fault.seat].slot].name
            earlier = logs.get(name, "")
            separator = "\n" if earlier and not earlier.endswith("\n") else ""
            logs[name] = (
                f"{earlier}{separator}[arena] {fault.kind} in match {match.id}, seat {fault.seat}, "
                f"move {fault.move}: {fault.message}\n"
            )
    return logs
