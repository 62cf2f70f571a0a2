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
    """In seconds. A `move_time` of None switches the clocks off."""

    move_time: float | None
    time_bank: float = 0.0


class Stopwatch:
    """Counts from its creation, leaving out the times when the referee itself was not running.

    It wakes often, and takes a long gap between two wakings for a pause of ours: a stopped
    process, a suspended machine or a blocked event loop. `on_tick` is called at each waking, the
    first of them after `THINKING`.
    """

    __slots__ = ("_counted", "_handle", "_loop", "_on_tick", "_pauses", "_seen")

    def __init__(self, on_tick: Callable[[float], None]) -> None:
        self._on_tick = on_tick
        self._loop = asyncio.get_running_loop()
        self._handle = self._loop.call_later(THINKING, self._tick)
        self._counted = 0.0
        self._pauses = 0
        self._seen = monotonic()

    def stop(self) -> float:
        self._handle.cancel()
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
        self._handle = self._loop.call_later(_TICK, self._tick)
        self._on_tick(self._read())
