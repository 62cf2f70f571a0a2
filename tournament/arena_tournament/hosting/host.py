"""A game server with the bots that it launches: a block in, records out."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Self

from arena_games.game import AnyGame
from arena_server.clock import Clocks
from arena_server.player import InvitedPlayer, Player
from arena_server.seating import SeatedMatch
from arena_server.service import ArenaService
from arena_server.table import play_table
from arena_server.tickets import Tickets, hash_token, new_token
from arena_tournament.hosting.deals import Fixture, fixture
from arena_tournament.launch import linux
from arena_tournament.launch.confinement import why_unconfined
from arena_tournament.launch.janitor import Janitor
from arena_tournament.launch.launcher import Launcher
from arena_tournament.launch.player import LaunchedPlayer
from arena_tournament.launch.snapshot import take_snapshot, unpack_snapshot
from arena_tournament.launch.warm_players import WarmPlayers
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.league import Entry, Sandbox
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.store.packing import pack

_MOST_STREAMS_A_CONNECTION = 4


@dataclass(frozen=True)
class HostSettings:
    sandbox: Sandbox = "auto"
    #: Folders that a sandboxed bot must not see even if they lie inside the system's or a mount.
    hidden: tuple[Path, ...] = ()
    #: Where the hosts of one machine share unpacked snapshots. None: this host has its own.
    shared_snapshots: Path | None = None


class Host:
    """A game server and its bots, for `async with`. None of them outlives it, or this process."""

    #: The gRPC target of its server, on a unix socket or loopback.
    address: str

    def __init__(self, settings: HostSettings) -> None:
        self.unconfined = why_unconfined(settings.sandbox)
        self._tickets = Tickets()
        self._settings = settings

    async def __aenter__(self) -> Self:
        self._janitor = janitor = Janitor(self._settings.shared_snapshots)
        self._snapshots = self._settings.shared_snapshots or janitor.folder / "snapshots"
        self._snapshots.mkdir(exist_ok=True)
        # A bot's start time already bounds the wait for its Hello.
        self._server = ArenaService(self._tickets.admit, hello_time=None).make_server(
            ("grpc.max_concurrent_streams", _MOST_STREAMS_A_CONNECTION)
        )
        if linux.is_linux():
            self.address = f"unix://{janitor.folder}/arena.sock"
            self._server.add_insecure_port(self.address)
        else:
            self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        await self._server.start()
        sandboxed, hidden = self.unconfined is None, self._settings.hidden
        self._warm = WarmPlayers(
            Launcher(self.address, self._snapshots, janitor, sandboxed, hidden), self._tickets
        )
        return self

    async def __aexit__(self, kind: object, *exception: object) -> None:
        try:
            await self._warm.close(gently=kind is None)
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

    def install(self, entry: Entry, exclude: Sequence[Path] = ()) -> Path | None:
        """Takes and unpacks a snapshot of the bot, and returns the path that names its version."""
        if entry.program is None:
            return None
        with tempfile.TemporaryDirectory(prefix="arena-") as folder:
            archive = take_snapshot(entry.program, Path(folder), exclude)
            self.add_snapshot(archive)
        return archive

    def players(
        self, specs: Sequence[LaunchSpec], lane: int = 0
    ) -> AbstractContextManager[list[LaunchedPlayer]]:
        """Lends a player for each spec. Those that are not warm start when first needed."""
        return self._warm.borrow(specs, lane)

    def retire(self, specs: Sequence[LaunchSpec]) -> None:
        """Ends these bots' idle processes."""
        self._warm.retire(specs)

    def invite(self, game: str, clocks: Clocks) -> tuple[str, InvitedPlayer]:
        """Makes a token with which a client may dial `address`, and the player that it will be."""
        token = new_token()
        return token, InvitedPlayer(self._tickets.issue(hash_token(token), [game]), clocks)

    def take_output(self) -> dict[str, str]:
        """Returns what each bot has written since the last call."""
        return self._warm.take_output()

    async def play(self, block: Block, remote: Mapping[str, Player] | None = None) -> BlockResult:
        """Plays a block. `remote` has the players of its remote bots, which are waited for."""
        started = monotonic()
        launched = [bot for bot in block.bots if not bot.remote]
        if block.retry:
            self._warm.retire(launched)
        self._warm.restore_batches(launched)
        lanes = block.conditions.players if block.conditions.paired else 1
        played: dict[int, PlayedMatch] = {}
        for lane in range(lanes):
            with self.players(launched, lane) as borrowed:
                by_name = {player.spec.name: player for player in borrowed} | dict(remote or {})
                await asyncio.gather(*(player.connect() for player in (remote or {}).values()))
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
            _with_faults(self.take_output(), block, matches),
        )


def seat_players(dealt: Fixture, game: AnyGame, by_slot: Sequence[Player]) -> SeatedMatch:
    by_seat = [by_slot[slot] for slot in dealt.slots]
    return SeatedMatch(dealt.match_id, game, dealt.deal_key, by_seat, dealt.seeds)


async def _play_lane(
    block: Block, numbers: range, players: Sequence[Player]
) -> dict[int, PlayedMatch]:
    game = block.conditions.rules()
    in_flight: dict[SeatedMatch, tuple[int, Fixture]] = {}
    played = {}

    def seat_matches() -> Iterator[SeatedMatch]:
        for number in numbers:
            dealt = fixture(block.key, number, game.players, block.conditions.paired)
            seated = seat_players(dealt, game, players)
            in_flight[seated] = number, dealt
            yield seated

    def on_end(seated: SeatedMatch) -> None:
        number, dealt = in_flight.pop(seated)
        seats = tuple(
            PlayedSeat(slot, seat.decisions, seat.seconds, seat.seed)
            for slot, seat in zip(dealt.slots, seated.seats, strict=True)
        )
        diagnoses = {n: seat.diagnosis for n, seat in enumerate(seated.seats) if seat.diagnosis}
        played[number] = PlayedMatch(dealt.match_id, dealt.deal_id, seats, seated.record, diagnoses)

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
