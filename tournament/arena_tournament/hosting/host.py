"""A game server with the bots that it launches: a block in, records out."""

import asyncio
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Self

from arena_server.clock import Clocks
from arena_server.evidence import with_evidence
from arena_server.player import InvitedPlayer, Player
from arena_server.service import ArenaService
from arena_server.tickets import Tickets, hash_token, new_token
from arena_tournament.hosting.lanes import Lanes
from arena_tournament.launch import linux
from arena_tournament.launch.confinement import why_unconfined
from arena_tournament.launch.janitor import Janitor
from arena_tournament.launch.launcher import Launcher
from arena_tournament.launch.machine import MachineError, machine_failures, require_spare_capacity
from arena_tournament.launch.player import LaunchedPlayer
from arena_tournament.launch.sandbox import missing_cap
from arena_tournament.launch.snapshot import take_snapshot, unpack_snapshot
from arena_tournament.launch.warm_players import WarmPlayers
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.league import Entry, Sandbox
from arena_tournament.model.match import PlayedMatch
from arena_tournament.store.packing import unpack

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
        with machine_failures(janitor.folder):
            self._snapshots = self._settings.shared_snapshots or janitor.files / "snapshots"
            self._snapshots.mkdir(exist_ok=True)
            await self._listen()
            sandboxed, hidden = self.unconfined is None, self._settings.hidden
            launcher = Launcher(self.address, self._snapshots, janitor, sandboxed, hidden)
        self._warm = WarmPlayers(launcher, self._tickets)
        return self

    async def _listen(self) -> None:
        # A bot's start time already bounds the wait for its Hello.
        self._server = ArenaService(self._tickets.admit, hello_time=None).make_server(
            ("grpc.max_concurrent_streams", _MOST_STREAMS_A_CONNECTION)
        )
        wanted = f"unix://{self._janitor.folder}/arena.sock" if linux.is_linux() else "127.0.0.1:0"
        try:
            port = self._server.add_insecure_port(wanted)
        except RuntimeError as error:
            require_spare_capacity()
            raise MachineError(f"cannot listen at {wanted}") from error
        self.address = wanted if linux.is_linux() else f"127.0.0.1:{port}"
        await self._server.start()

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
        with machine_failures(self._snapshots):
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
        """Takes and unpacks a snapshot of the bot, and returns the archive, which it keeps."""
        if entry.program is None:
            return None
        # The version of a bot with parameters is read from it. No sandbox shows this folder.
        with machine_failures(self._snapshots):
            folder = Path(tempfile.mkdtemp(dir=self._snapshots))
            archive = take_snapshot(entry.program, folder, exclude)
        self.add_snapshot(archive)
        return archive

    def players(
        self, specs: Sequence[LaunchSpec], lane: int = 0
    ) -> AbstractContextManager[list[LaunchedPlayer]]:
        """Lends a player for each spec. Those that are not warm start when first needed."""
        return self._warm.borrow(specs, lane)

    @property
    def warm_processes(self) -> int:
        return self._warm.idle_count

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

    async def dismiss_idle(self) -> None:
        """Lets the idle bots read their last matches' ends and exit."""
        await self._warm.dismiss_idle()

    async def dismiss_bots(self) -> dict[str, str]:
        """Does as `dismiss_idle`, and returns what the bots wrote."""
        await self.dismiss_idle()
        return self.take_output()

    async def play(self, block: Block, remote: Mapping[str, Player] | None = None) -> BlockResult:
        """Plays a block. `remote` has the players of its remote bots, which are waited for."""
        started = monotonic()
        launched = [bot for bot in block.bots if not bot.remote]
        if block.retry:
            self._warm.retire(launched)
        self._warm.restore_batches(launched)
        lanes, thinking, waited = Lanes(block), [0.0] * len(block.bots), 0.0
        deaths: Counter[str] = Counter()
        stalls: dict[str, float] = {}
        for lane in range(lanes.count):
            with self.players(launched, lane) as borrowed:
                by_name = {player.spec.name: player for player in borrowed} | dict(remote or {})
                await asyncio.gather(*(player.connect() for player in (remote or {}).values()))
                players = [by_name[bot.name] for bot in block.bots]
                await lanes.play(lane, players)
            for slot, player in enumerate(players):
                thinking[slot] += player.charged
                waited += player.waited
                player.charged = player.waited = 0.0
            for one in borrowed:
                deaths[one.spec.name] += one.uncharged_deaths
                if one.stalled:
                    stalls[one.spec.name] = stalls.get(one.spec.name, 0.0) + one.stalled
                one.uncharged_deaths, one.stalled = 0, 0.0
        packed, faulted = lanes.packed(), lanes.faulted()
        if unplayed := lanes.unplayed():
            # These processes have seen deals that will be played again.
            await self._warm.dismiss_idle(launched)
            thinking = _without_dropped_turns(thinking, unpack(packed))
        return BlockResult(
            packed,
            self.unconfined,
            monotonic() - started,
            tuple(thinking),
            sum(len(match.record.faults) for match in faulted),
            _with_faults(self.take_output(), block, faulted),
            waited,
            dict(+deaths),
            stalls,
            unplayed,
            None if self.unconfined else missing_cap(),
        )


def _without_dropped_turns(
    thinking: Sequence[float], matches: Iterable[PlayedMatch]
) -> list[float]:
    """Leaves the time of dropped turns to the slowest bot alone, so that no other looks slow."""
    in_matches = [0.0] * len(thinking)
    for match in matches:
        for seat in match.seats:
            in_matches[seat.slot] += seat.seconds
    slowest = max(thinking)
    return [
        whole if whole == slowest else kept
        for whole, kept in zip(thinking, in_matches, strict=True)
    ]


def _with_faults(
    logs: dict[str, str], block: Block, matches: Sequence[PlayedMatch]
) -> dict[str, str]:
    for match in matches:
        for fault in match.record.faults:
            name = block.bots[match.seats[fault.seat].slot].name
            earlier = logs.get(name, "")
            separator = "\n" if earlier and not earlier.endswith("\n") else ""
            said = with_evidence(fault.message, match.diagnoses[fault.seat].evidence)
            logs[name] = (
                f"{earlier}{separator}[arena] {fault.kind} in match {match.id}, seat {fault.seat}, "
                f"move {fault.move}: {said}\n"
            )
    return logs
