"""Time as a bot is charged for it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from math import inf
from random import uniform
from time import monotonic
from typing import NamedTuple

#: An exchange that lasts this long is thinking and not just messaging.
THINKING = 0.005
_LONGEST_TICK = 0.03
_SHORTEST_PAUSE = 0.06
# Bounded, or a bot could win time by crowding the referee off the core that they share.
_MOST_PAUSES = 10
# Bounded, or a bot that gives way to every other process could keep its table for ever.
_MOST_EXCUSED_LIMITS, _MOST_EXCUSED_SECONDS = 10, 10.0


class Clocks(NamedTuple):
    """A bot's time limits, in seconds. A `move_time` of None switches the clocks off."""

    move_time: float | None
    time_bank: float = 0.0


class Timing(NamedTuple):
    """The measurements of a turn, in seconds."""

    charged: float
    #: What the bot's processes used.
    processor: float
    #: Spent waiting for a core behind other programs, and not charged.
    waiting: float


class Meter(ABC):
    """Tells a bot's own time from the time that a busy machine took from it."""

    @abstractmethod
    def start(self) -> None:
        """Marks the start of a turn."""

    @abstractmethod
    def glance(self, wall: float) -> None:
        """Takes a quick look, at a moment that the bot cannot foresee."""

    @abstractmethod
    def measure(self, wall: float, gaps: float, answered: bool) -> Timing | None:
        """Times the turn so far, for `gaps` of which the referee did not run. None: it cannot."""


class Stopwatch:
    """Counts from `start`, leaving out the time that was not the bot's.

    It wakes often, and takes a long gap between two wakings for a pause of ours: a stopped
    process, a suspended machine or a blocked event loop. With a `meter` it also leaves out waits
    for a core.
    """

    __slots__ = (
        "_deducted",
        "_gaps",
        "_limit",
        "_loop",
        "_on_tick",
        "_pauses",
        "_seen",
        "_started",
        "_timer",
        "meter",
        "timing",
    )

    def __init__(self, meter: Meter | None = None) -> None:
        self.meter = meter
        #: What the meter said of the latest count, if it was asked.
        self.timing: Timing | None = None
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._on_tick: Callable[[float], None] | None = None
        self._started = self._seen = self._gaps = self._deducted = 0.0
        self._limit = inf
        self._pauses = 0

    def start(self, on_tick: Callable[[float], None], limit: float | None = None) -> None:
        """Starts from 0. `on_tick` gets the count at each waking, once it reaches `THINKING`.

        The meter is dear, so a waking asks it only if the count might be over `limit`.
        """
        self._on_tick, self._pauses, self.timing = on_tick, 0, None
        self._gaps = self._deducted = 0.0
        self._limit = inf if limit is None else limit
        if self.meter is not None:
            self.meter.start()
        if self._timer is None:
            self._timer = self._loop.call_later(THINKING, self._tick)
        self._started = self._seen = monotonic()

    def stop(self) -> float:
        self._on_tick = None
        wall = self._read()
        if wall < THINKING:
            # After a quick exchange the timer stays, to serve the next ones: setting one is dear.
            return wall
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if self.timing is not None and self.timing.charged > self._limit:
            return self.timing.charged
        return self._charged(wall, answered=True)

    def _read(self) -> float:
        now = monotonic()
        gap, self._seen = now - self._seen, now
        if gap > _SHORTEST_PAUSE and self._pauses < _MOST_PAUSES:
            self._pauses += 1
            self._gaps += gap
        return now - self._started

    def _charged(self, wall: float, answered: bool) -> float:
        timing = self.meter.measure(wall, self._gaps, answered) if self.meter else None
        if timing is None:
            return wall - self._gaps
        most = max(self._limit * _MOST_EXCUSED_LIMITS, _MOST_EXCUSED_SECONDS)
        excess = max(0.0, timing.waiting - most)
        self.timing = Timing(timing.charged + excess, timing.processor, timing.waiting - excess)
        return self.timing.charged

    def _tick(self) -> None:
        if self._on_tick is None:
            self._timer = None
        elif (wall := self._read()) < THINKING:
            self._timer = self._loop.call_later(THINKING - wall, self._tick)
        else:
            self._timer = self._loop.call_later(uniform(0, _LONGEST_TICK), self._tick)
            if self.meter is not None:
                self.meter.glance(wall)
            if wall - self._deducted > self._limit:
                self._deducted = wall - self._charged(wall, answered=False)
            self._on_tick(wall - self._deducted)
