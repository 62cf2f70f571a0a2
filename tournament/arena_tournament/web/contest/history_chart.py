"""The geometry of ratings over time. Places are shares of the chart, from 0 to 100."""

import math
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from arena_tournament.reporting.ladder import LadderBoard, Period, RatedVersion
from arena_tournament.web.charts import Axis, Interval, axis_for

#: More lines than this cannot be told apart.
MOST_LINES = 8

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_TIME_STEPS = (
    *(5, 15, 30),
    *(_MINUTE * count for count in (1, 2, 5, 15, 30)),
    *(_HOUR * count for count in (1, 2, 3, 6, 12)),
    *(_DAY * count for count in (1, 2, 4, 7, 14, 28, 91, 364)),
)
_MOST_TICKS = 5
#: The share of the width that is left for the latest versions, which may be seconds old.
_PRESENT = 0.1


class Step(NamedTuple):
    """A version's time of play."""

    left: float
    right: float
    y: float
    #: The ends of its interval.
    top: float
    bottom: float
    period: Period


class Timeline(NamedTuple):
    """A span of time, in Unix seconds."""

    start: float
    end: float

    @classmethod
    def of(cls, board: LadderBoard, histories: Sequence[Sequence[Period]]) -> "Timeline":
        start = min(_seconds(periods[0].since) for periods in histories)
        latest = max(_seconds(periods[-1].since) for periods in histories)
        end = max(latest, _seconds(board.last_played) if board.last_played else 0, start + 1)
        return cls(start, max(end, start + (latest - start) / (1 - _PRESENT)))

    def at(self, seconds: float) -> float:
        return round(100 * (seconds - self.start) / (self.end - self.start), 1)

    @property
    def ticks(self) -> Iterator[tuple[float, str]]:
        span = self.end - self.start
        step = next((s for s in _TIME_STEPS if span / s <= _MOST_TICKS), _TIME_STEPS[-1])
        for seconds in range(math.ceil(self.start / step) * step, int(self.end) + 1, step):
            moment = datetime.fromtimestamp(seconds, UTC)
            time = f"{moment:%H:%M:%S}" if step < _MINUTE else f"{moment:%H:%M}"
            yield self.at(seconds), time if seconds % _DAY else f"{moment.day} {moment:%b}"


class HistoryChart(NamedTuple):
    timeline: Timeline
    axis: Axis

    @classmethod
    def of(cls, board: LadderBoard, histories: Sequence[Sequence[Period]]) -> "HistoryChart":
        """Makes room for these histories, none of which is empty."""
        ratings = [period.rating for periods in histories for period in periods]
        return cls(Timeline.of(board, histories), rating_axis(ratings))

    def y(self, elo: float) -> float:
        return round(100 - 100 * self.axis.share(elo), 1)

    def steps(self, periods: Sequence[Period]) -> list[Step]:
        edges = [*(self.timeline.at(_seconds(period.since)) for period in periods), 100]
        return [
            Step(
                left,
                right,
                self.y(rating.elo or 0),
                0 if rating.upper is None else self.y(rating.upper),
                100 if rating.lower is None else self.y(rating.lower),
                period,
            )
            for period, (left, right) in zip(periods, pairwise(edges), strict=True)
            for rating in [period.rating]
        ]

    def path(self, periods: Sequence[Period]) -> str:
        first, *later = steps = self.steps(periods)
        rises = "".join(f"H{step.left:g}V{step.y:g}" for step in later)
        return f"M{first.left:g} {first.y:g}{rises}H{steps[-1].right:g}"


def small_path(timeline: Timeline, periods: Sequence[Period]) -> str:
    """Draws one bot's history on an axis of its own."""
    return HistoryChart(timeline, rating_axis([period.rating for period in periods])).path(periods)


def rating_axis(ratings: Sequence[RatedVersion]) -> Axis:
    return axis_for([Interval(one.elo or 0, one.lower, one.upper) for one in ratings])


def _seconds(iso: str) -> float:
    return datetime.fromisoformat(iso).timestamp()
