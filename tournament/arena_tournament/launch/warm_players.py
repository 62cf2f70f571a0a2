"""Warm bot processes, kept between blocks while memory allows."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from arena_server.player import Pace
from arena_server.tickets import Tickets
from arena_tournament.launch import linux
from arena_tournament.launch.launcher import Launcher
from arena_tournament.launch.output import Output
from arena_tournament.launch.player import LaunchedPlayer
from arena_tournament.model.bot import LaunchSpec

MOST_WARM = 256
#: Idle bots are evicted while less than this share of the machine's memory is available.
_RESERVED_SHARE = 0.25
_INSPECTION_INTERVAL = 0.2
#: The time to exit in, and more for each bot that shares the core for it.
_DISMISSAL_TIME, _DISMISSAL_TIME_EACH = 1.0, 0.1


class WarmPlayers:
    """A host's players, which are kept running between blocks.

    A bot has a process for each lane. Each rotation of a deal goes to its own lane, so that no
    process is shown a deal twice.
    """

    def __init__(self, launcher: Launcher, tickets: Tickets) -> None:
        self._launcher, self._tickets = launcher, tickets
        self._idle: OrderedDict[tuple[LaunchSpec, int], LaunchedPlayer] = OrderedDict()
        self._busy: set[LaunchedPlayer] = set()
        self._paces: defaultdict[LaunchSpec, Pace] = defaultdict(Pace)
        self._outputs: defaultdict[str, Output] = defaultdict(Output)
        self._leaving: dict[asyncio.Task[None], LaunchedPlayer] = {}
        self._inspector = asyncio.create_task(self._inspect_forever())

    @property
    def idle_count(self) -> int:
        return len(self._idle)

    @contextmanager
    def borrow(self, specs: Sequence[LaunchSpec], lane: int) -> Iterator[list[LaunchedPlayer]]:
        """A player for each spec. Those that are not warm start when they are first needed."""
        players = [self._take(spec, lane) for spec in specs]
        self._busy.update(players)
        # Reading the limits takes milliseconds, and only a new process needs room.
        if any(player.connection is None for player in players):
            self._evict()
        try:
            yield players
        except BaseException:
            for player in players:
                player.stop()
            raise
        finally:
            self._busy.difference_update(players)
            for player in players:
                self._keep(player, lane)

    def restore_batches(self, specs: Sequence[LaunchSpec]) -> None:
        for spec in specs:
            self._paces[spec].begin_block()

    def retire(self, specs: Sequence[LaunchSpec]) -> None:
        for key in [key for key in self._idle if key[0] in specs]:
            self._idle.pop(key).stop()

    def take_output(self) -> dict[str, str]:
        """Returns what each bot has written since the last call."""
        for player in self._busy:
            if player.process is not None:
                player.process.read_output()
        return {name: text for name, output in self._outputs.items() if (text := output.take())}

    async def dismiss_idle(self, specs: Sequence[LaunchSpec] | None = None) -> None:
        """Ends the idle processes of these bots, or of all, once they have had their last word."""
        keys = [key for key in self._idle if specs is None or key[0] in specs]
        self._dismiss([self._idle.pop(key) for key in keys])
        await asyncio.gather(*self._leaving)

    async def close(self, gently: bool) -> None:
        self._inspector.cancel()
        players = [*self._idle.values(), *self._busy]
        self._idle.clear()
        try:
            if gently:
                self._dismiss(players)
                await asyncio.gather(*self._leaving)
        finally:
            for player in (*players, *self._leaving.values()):
                player.stop()

    def _dismiss(self, players: Sequence[LaunchedPlayer]) -> None:
        patience = _DISMISSAL_TIME + _DISMISSAL_TIME_EACH * len(players)
        for player in players:
            if player.spec.snapshot is None:
                # A built-in bot has nothing to say.
                player.stop()
            else:
                task = asyncio.create_task(player.dismiss(patience))
                self._leaving[task] = player
                task.add_done_callback(self._leaving.pop)

    def _take(self, spec: LaunchSpec, lane: int) -> LaunchedPlayer:
        player = self._idle.pop((spec, lane), None)
        if player is None:
            output = self._outputs[spec.name]
            return LaunchedPlayer(spec, self._paces[spec], output, self._launcher, self._tickets)
        if player.connection is not None and player.connection.closed.is_set():
            player.stop()
            player.forgive("died between two blocks of matches", died=True)
        return player

    def _keep(self, player: LaunchedPlayer, lane: int) -> None:
        if player.connection is None:
            player.stop()
            return
        if (player.spec, lane) in self._idle:
            self._dismiss([player])
            return
        assert player.process
        if not player.process.memory:
            player.inspect()
        player.pause()
        player.process.read_output()
        self._idle[player.spec, lane] = player

    def _evict(self) -> None:
        if self._leaving:
            # Their memory is about to be free.
            return
        available, total = linux.free_memory()
        evicted = []
        while self._idle and (len(self._idle) > MOST_WARM or available < total * _RESERVED_SHARE):
            _, player = self._idle.popitem(last=False)
            available += player.process.memory if player.process else 0
            evicted.append(player)
        self._dismiss(evicted)

    async def _inspect_forever(self) -> None:
        while True:
            await asyncio.sleep(_INSPECTION_INTERVAL)
            for player in self._busy:
                if player.process is not None and player.process.stirred:
                    player.inspect()
            self._evict()
