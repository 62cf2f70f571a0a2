"""Time as a bot is charged for it."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

#: An exchange that lasts this long is thinking and not just messaging.
THINKING = 0.005
_TICK = 0.02
_SHORTEST_PAUSE = 0.06
# Bounded, or a bot could win time by crowding the referee off the core that they share.
_MOST_PAUSES = 10


class Clocks(NamedTuple):
    """A bot's time limits, in seconds. A `move_time` of None switches the clocks off."""

    move_time: float | None
    time_bank: float = 0.0


class Stopwatch:
    """Counts from `start`, leaving out the times when the referee itself was not running.

    It wakes often, and takes a long gap between two wakings for a pause of ours: a stopped
    process, a suspended machine or a blocked event loop.
    """

    __slots__ = ("_counted", "_loop", "_on_tick", "_pauses", "_seen", "_timer")

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._on_tick: Callable[[float], None] | None = None
        self._counted = self._seen = 0.0
        self._pauses = 0

    def start(self, on_tick: Callable[[float], None]) -> None:
        """Starts from 0. `on_tick` gets the count at each waking, once it reaches `THINKING`."""
        self._on_tick, self._counted, self._pauses = on_tick, 0.0, 0
        if self._timer is None:
            self._timer = self._loop.call_later(THINKING, self._tick)
        self._seen = monotonic()

    def stop(self) -> float:
        self._on_tick = None
        # After a quick exchange the timer stays, to serve the next ones: setting one is dear.
        if self._timer is not None and self._counted >= THINKING:
            self._timer.cancel()
            self._timer = None
        return self._read()

    def _read(self) -> float:
        now = monotonic()
        gap, self._seen = now - self._seen, now
        if gap > _SHORTEST_PAUSE and self._pauses < _MOST_PAUSES:
            self._pauses += 1
        else:
            self._counted += gap
        return self._counted

    def _tick(self) -> None:
        if self._on_tick is None:
            self._timer = None
        elif (counted := self._read()) < THINKING:
            self._timer = self._loop.call_later(THINKING - counted, self._tick)
        else:
            self._timer = self._loop.call_later(_TICK, self._tick)
            self._on_tick(counted)
