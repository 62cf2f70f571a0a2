"""Plays a league's tables that seat a remote bot, on a host in this process."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from time import monotonic

from arena_server.visitor import Visitor
from arena_tournament.hosting.deals import fixture, table_key
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.linux import usable_cores
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.table import Table
from arena_tournament.remote.reception import Reception
from arena_tournament.run.lineup import Lineup
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.amounts import span_text
from arena_tournament.text.terminal import notify

_POLL = 0.1


@dataclass(eq=False)
class _OpenTable:
    lineup: Lineup
    names: Table
    id: int
    remote: frozenset[str]
    numbers: Iterator[int]
    left: int

    @property
    def share_left(self) -> float:
        return self.left / (self.lineup.board.deals * self.lineup.board.players)

    @property
    def launches(self) -> bool:
        return len(self.remote) < len(self.names)


class RemoteTables:
    """Each bot is in one of these matches at a time. `on_result` stores a block of one match."""

    def __init__(
        self,
        reception: Reception,
        lineups: Mapping[str, Lineup],
        store: StoreWriter,
        table_ids: Mapping[str, Mapping[Table, int]],
        league_key: bytes,
        on_result: Callable[[Block, BlockResult], None],
    ) -> None:
        self._reception, self._store, self._key = reception, store, league_key
        self._on_result = on_result
        self._open = [
            _OpenTable(
                lineup,
                table,
                table_ids[lineup.board.name][table],
                frozenset(table).intersection(reception.tickets),
                chain(*ranges),
                sum(map(len, ranges)),
            )
            for lineup in lineups.values()
            for table, ranges in lineup.missing_remote.items()
        ]
        self._tables_left = Counter(bot for table in self._open for bot in table.remote)
        self._playing: dict[asyncio.Task[None], _OpenTable] = {}

    async def play_beside(
        self,
        play_others: Callable[[], Coroutine[None, None, None]],
        settings: HostSettings,
        archives: Path,
        deadline: float,
    ) -> None:
        """The wait for absent bots begins when the other tables and all playable ones are done."""
        try:
            async with asyncio.TaskGroup() as group:
                await self._play(group.create_task(play_others()), settings, archives, deadline)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _play(
        self, others: asyncio.Task[None], settings: HostSettings, archives: Path, deadline: float
    ) -> None:
        for bot in self._reception.tickets.keys() - self._tables_left.keys():
            self._reception.dismiss(bot)
        if not self._open:
            return
        async with Host(settings) as host:
            for version in self._snapshots():
                await asyncio.to_thread(host.add_snapshot, archives / f"{version}.tar")
            try:
                await self._play_all(host, others, deadline)
            finally:
                for match in self._playing:
                    match.cancel()
                await asyncio.gather(*self._playing, return_exceptions=True)

    def _snapshots(self) -> set[str]:
        specs = (table.lineup.bots[bot].spec for table in self._open for bot in table.names)
        return {spec.snapshot for spec in specs if spec.snapshot}

    async def _play_all(self, host: Host, others: asyncio.Task[None], deadline: float) -> None:
        wait, idle_since = self._reception.wait, None
        while self._open and (self._playing or monotonic() < deadline):
            if monotonic() < deadline:
                self._start_matches(host)
            if self._playing:
                idle_since = None
                done, _ = await asyncio.wait(
                    self._playing, timeout=_POLL, return_when=asyncio.FIRST_COMPLETED
                )
                for match in done:
                    match.result()
                    self._count(self._playing.pop(match))
                continue
            if others.done():
                if idle_since is None:
                    idle_since = monotonic()
                    if wait:
                        notify(f"Waiting up to {span_text(wait)} for {', '.join(self._absent())}.")
                if monotonic() - idle_since >= wait:
                    self._give_up()
                    return
            await asyncio.sleep(_POLL)

    def _start_matches(self, host: Host) -> None:
        ready = self._reception.ready()
        busy = {bot for table in self._playing.values() for bot in table.names}
        if not ready.keys() - busy:
            return
        # More launched bots than cores would slow each other down on their own clocks.
        cores = usable_cores() - sum(table.launches for table in self._playing.values())
        playable = [table for table in self._open if table.remote <= ready.keys()]
        for table in sorted(playable, key=lambda table: -table.share_left):
            if busy.isdisjoint(table.names) and (cores or not table.launches):
                busy.update(table.names)
                cores -= table.launches
                guests = {
                    bot: Visitor(ready[bot], table.lineup.bots[bot].spec.clocks)
                    for bot in table.remote
                }
                self._playing[asyncio.create_task(self._play_match(host, table, guests))] = table

    async def _play_match(self, host: Host, table: _OpenTable, guests: dict[str, Visitor]) -> None:
        number = next(table.numbers)
        block = self._fresh_deal(table, number)
        result = await host.play(block, guests)
        if not table.launches:
            # Nothing ran here, with the sandbox or without.
            result = result._replace(unconfined=None)
        self._on_result(replace(block, numbers=range(number, number + 1)), result)

    def _fresh_deal(self, table: _OpenTable, number: int) -> Block:
        """The seating that this number has at any table, with luck that no bot has seen.

        A remote bot remembers what it was shown, so even an interrupted match uses up its deal.
        """
        conditions, players = table.lineup.conditions, len(table.names)
        entrants, specs = zip(*(table.lineup.bots[bot] for bot in table.names), strict=True)
        seating = fixture(table_key(self._key, conditions, entrants), number, players, False).slots
        key = table_key(self._key, conditions, entrants, f"draw {self._store.next_draw(table.id)}")
        drawn = next(n for n in count() if fixture(key, n, players, False).slots == seating)
        return Block(replace(conditions, paired=False), specs, key, range(drawn, drawn + 1), 1)

    def _count(self, table: _OpenTable) -> None:
        table.left -= 1
        if not table.left:
            self._open.remove(table)
            self._tables_left.subtract(table.remote)
            for bot in table.remote:
                if not self._tables_left[bot]:
                    self._reception.dismiss(bot)

    def _absent(self) -> list[str]:
        return sorted((+self._tables_left).keys() - self._reception.ready().keys())

    def _give_up(self) -> None:
        for bot in self._absent():
            matches = sum(table.left for table in self._open if bot in table.remote)
            refusal = self._reception.tickets[bot].refusal
            why = f" It was turned away: {refusal}" if refusal else ""
            notify(f"{bot} is away, with {matches:,} of its matches unplayed.{why}")
