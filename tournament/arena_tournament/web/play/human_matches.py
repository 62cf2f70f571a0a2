"""The matches that people are playing, bounded in number and in idle time."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import monotonic

from arena_tournament.web.errors import BusyError, NotFoundError
from arena_tournament.web.play.human_match import HumanMatch
from arena_tournament.web.play.setup import Setup

_MOST_ENDED = 32


@dataclass
class HumanMatches:
    """The matches that people are playing.

    Times are in seconds. A match's id is the secret that lets its person in.
    """

    most_tables: int = 8
    idle_time: float = 30 * 60
    #: When all tables are taken, one that has been idle for this long goes to the newcomer.
    idle_time_when_full: float = 2 * 60
    new_deal_key: Callable[[], bytes] = lambda: secrets.token_bytes(32)
    #: Whether the league's own bots may be played, and not only the built-in ones.
    league_bots: bool = False
    _matches: dict[str, HumanMatch] = field(default_factory=dict, init=False)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(self._sweep_forever())
        try:
            yield
        finally:
            sweeper.cancel()
            await self._close(list(self._matches))

    async def seat(self, setup: Setup) -> str:
        by_idleness = sorted(self._matches, key=lambda key: self._matches[key].last_used)
        live = [key for key in by_idleness if self._matches[key].live]
        leaving = [key for key in by_idleness if key not in live][:-_MOST_ENDED]
        if len(live) >= self.most_tables:
            if live[0] not in self._idle_for(self.idle_time_when_full):
                raise BusyError(f"all {self.most_tables} tables are taken; try again in a while")
            leaving.append(live[0])
        key = secrets.token_urlsafe(18)
        self._matches[key] = HumanMatch(setup, self.new_deal_key())
        await self._close(leaving)
        return key

    def find(self, key: str) -> HumanMatch:
        if key not in self._matches:
            raise NotFoundError("this table is closed: it was left, or stood idle for too long")
        return self._matches[key]

    def still_open(self, keys: Iterable[str]) -> dict[str, Setup]:
        """Picks out the matches that go on. Asking does not keep them open."""
        found = {key: self._matches[key] for key in keys if key in self._matches}
        return {key: match.setup for key, match in found.items() if match.live}

    async def leave(self, key: str) -> None:
        await self._close([key])

    def _idle_for(self, seconds: float) -> list[str]:
        since = monotonic() - seconds
        return [key for key, match in self._matches.items() if match.last_used <= since]

    async def _close(self, keys: list[str]) -> None:
        leaving = [self._matches.pop(key) for key in keys if key in self._matches]
        await asyncio.gather(*(match.close() for match in leaving))

    async def _sweep_forever(self) -> None:
        while True:
            await asyncio.sleep(self.idle_time / 10)
            await self._close(self._idle_for(self.idle_time))
