"""Plays a league's tables that seat a remote bot, on a host in this process."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from arena_server.player import Player
from arena_server.visitor import Visitor
from arena_tournament.cluster.driver import Driver, OnResult
from arena_tournament.cluster.local_workers import LocalWorkers
from arena_tournament.hosting.deals import fixture
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.linux import usable_cores
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.remote.reception import Reception
from arena_tournament.run.lineup import Lineup
from arena_tournament.schedule.attendance import Attendance
from arena_tournament.text.amounts import span_text
from arena_tournament.text.terminal import notify


class RemoteTables:
    """The tables that wait for remote bots. `next_fresh_deal` uses up a deal of a block's table."""

    def __init__(
        self,
        reception: Reception,
        lineups: Mapping[str, Lineup],
        next_fresh_deal: Callable[[Block], int],
    ) -> None:
        self._reception, self._lineups, self._next_fresh_deal = reception, lineups, next_fresh_deal
        tables = (
            (lineup.block(table, range(lineup.board.deals * lineup.board.players), round), missing)
            for lineup in lineups.values()
            for (table, round), missing in lineup.missing_remote.items()
        )
        self._scheduler = Attendance(tables, lambda: reception.ready().keys(), usable_cores())
        self._wait: asyncio.TimerHandle | None = None

    async def play(
        self,
        settings: HostSettings,
        archives: Path,
        on_result: OnResult,
        deadline: float,
        others: asyncio.Task[None],
    ) -> dict[str, str]:
        """Plays them, and returns the launched bots' last output.

        The wait for absent bots begins when all else is done, `others` included.
        """

        def on_idle() -> None:
            self._dismiss_finished()
            if self._scheduler.playing or not others.done():
                self._stop_waiting()
            elif self._wait is None:
                self._start_waiting(driver)

        self._dismiss_finished()
        if not self._scheduler.matches_left:
            return {}
        async with Host(settings) as host:
            workers = _VisitedWorkers(host, archives, self._reception, self._on_fresh_deal)
            driver = Driver(self._scheduler, workers, on_result, deadline, on_idle)
            self._reception.on_ready = driver.wake
            others.add_done_callback(lambda task: driver.wake())
            try:
                await driver.run()
            finally:
                self._stop_waiting()
            self._dismiss_finished()
            return await host.dismiss_bots()

    def _on_fresh_deal(self, block: Block) -> Block:
        """Gives a match the seating that its number has at any table, with luck that is new.

        A remote bot remembers what it was shown, so even an interrupted match uses up its deal.
        """
        players, lineup = len(block.bots), self._lineups[block.conditions.board]
        seating = fixture(block.key, block.numbers.start, players, False).slots
        key = lineup.key_of(block.table, block.round, f"draw {self._next_fresh_deal(block)}")
        number = next(n for n in count() if fixture(key, n, players, False).slots == seating)
        unpaired = replace(block.conditions, paired=False)
        numbers = range(number, number + 1)
        return replace(block, conditions=unpaired, key=key, numbers=numbers, batch=1, budget=None)

    def _dismiss_finished(self) -> None:
        for bot in self._reception.tickets:
            if not self._scheduler.matches_left[bot]:
                self._reception.dismiss(bot)

    def _start_waiting(self, driver: Driver) -> None:
        def give_up() -> None:
            for bot in self._absent():
                refusal = self._reception.tickets[bot].refusal
                why = f" It was turned away: {refusal}" if refusal else ""
                matches = self._scheduler.matches_left[bot]
                notify(f"{bot} is away, with {matches:,} of its matches unplayed.{why}")
            self._scheduler.give_up()
            driver.wake()

        if wait := self._reception.wait:
            notify(f"Waiting up to {span_text(wait)} for {', '.join(self._absent())}.")
        self._wait = asyncio.get_running_loop().call_later(wait, give_up)

    def _stop_waiting(self) -> None:
        if self._wait is not None:
            self._wait.cancel()
            self._wait = None

    def _absent(self) -> list[str]:
        return sorted((+self._scheduler.matches_left).keys() - self._reception.ready().keys())


class _VisitedWorkers(LocalWorkers):
    """Workers in this process that seat the remote bots on their connections of the moment."""

    def __init__(
        self, host: Host, archives: Path, reception: Reception, redeal: Callable[[Block], Block]
    ) -> None:
        # Each remote bot is in one match at a time, so the driver always finds a worker free.
        super().__init__(host, archives, len(reception.tickets) + 1)
        self._reception, self._redeal = reception, redeal

    async def play(self, block: Block) -> BlockResult:
        result = await super().play(self._redeal(block))
        # Where nothing ran here, nothing ran without the sandbox.
        return result._replace(unconfined=None) if all(bot.remote for bot in block.bots) else result

    def remote_players(self, block: Block) -> Mapping[str, Player]:
        ready, specs = self._reception.ready(), [bot for bot in block.bots if bot.remote]
        if away := [bot.name for bot in specs if bot.name not in ready]:
            raise ArenaError(f"{away[0]} has left")
        return {bot.name: Visitor(ready[bot.name], bot.clocks) for bot in specs}
