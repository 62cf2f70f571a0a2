"""The geometry of the leaderboard's two charts: the ratings' intervals and the cross table."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena_tournament.reporting.leaderboard import RatedBoard, Standing

#: More columns than this cannot be read, and would slow the page. A bot's own page has them all.
MOST_CROSSED = 64

#: Columns are headed by numbers if a name is longer.
LONGEST_COLUMN_NAME = 16

_MOST_STEPS = 7
_STEPS = (5, 10, 25, 50, 100, 200, 250, 500, 1000)
#: One wide interval must not squeeze all the others together.
_WIDEST_SHOWN = 400


class Axis(NamedTuple):
    ticks: range

    def at(self, elo: float) -> str:
        """Places a rating on the axis, as a share of the chart's width."""
        return f"{100 * self.share(elo):.2f}%"

    def share(self, elo: float) -> float:
        return min(1, max(0, (elo - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])))


class Interval(NamedTuple):
    elo: float
    lower: float | None
    upper: float | None


class Cell(NamedTuple):
    opponent: str
    matches: int
    #: The share of the points that the row's bot got.
    percent: int
    #: From 0 to 10, and the same distance from 5 as the mirrored cell's.
    heat: int
    #: The 95% interval of the percentage.
    interval: str
    #: Whether that interval leaves out 50.
    is_clear: bool


def axis_for(pool: Sequence[Standing | Interval]) -> Axis:
    low = min(row.elo - _reach(row, row.lower) for row in pool)
    high = max(row.elo + _reach(row, row.upper) for row in pool)
    widest = 1000 * math.ceil((high - low) / 1000 / _MOST_STEPS)
    step = next((step for step in _STEPS if (high - low) / step <= _MOST_STEPS), widest)
    return Axis(range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step))


def _reach(row: Standing | Interval, end: float | None) -> float:
    return 1 if end is None else min(max(abs(end - row.elo), 1), _WIDEST_SHOWN)


def cross_rows(board: RatedBoard) -> list[tuple[Standing, list[Cell]]]:
    """The cross table of the first `MOST_CROSSED` bots."""
    shown = board.ratings[:MOST_CROSSED]
    points = board.cross_table.points[:MOST_CROSSED, :MOST_CROSSED]
    meetings = (points + points.T).round().astype(int)
    ends = board.cross_table.intervals(range(len(shown)), range(len(shown)))
    rows = zip(shown, points.tolist(), meetings.tolist(), ends.tolist(), strict=True)
    return [
        (standing, [_cell(*cell) for cell in zip(shown, *columns, strict=True)])
        for standing, *columns in rows
    ]


def _cell(opponent: Standing, points: float, matches: int, ends: list[float]) -> Cell:
    score, (low, high) = points / matches if matches else 0.5, ends
    return Cell(
        opponent.bot,
        matches,
        round(100 * score),
        5 + round(10 * score - 5),
        f"{100 * low:.0f}–{100 * high:.0f}",
        not low <= 0.5 <= high,
    )
