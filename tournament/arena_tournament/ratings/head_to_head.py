"""The 95% interval of each bot's score against each other.

The matches of a deal share their luck, so a deal is the unit that is counted. The interval is
Wilson's, for as many independent duels as would scatter as much as the deals did.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena_tournament.ratings.matches import Floats, Integers, Matches

_Z = 1.959964
#: So many imagined deals scatter as far as deals can. Without them, a short run of evenly split
#: deals would get an interval of 0.
_PRIOR_DEALS = 2
_PAIRS_AT_ONCE = 2**19


class ScoreIntervals(NamedTuple):
    """The intervals of the pairs that met, for the one with the lower number."""

    bots: int
    #: In rising order, `first * bots + second`.
    pairs: Integers
    low: Floats
    high: Floats

    def between(self, rows: Integers, columns: Integers) -> Floats:
        """Returns the two ends for each row's bot against each column's: NaN if they never met."""
        row, column = rows[:, None].astype(np.int64), columns.astype(np.int64)
        wanted = np.minimum(row, column) * self.bots + np.maximum(row, column)
        ends = np.full((*wanted.shape, 2), np.nan)
        met = np.isin(wanted, self.pairs)
        places = np.searchsorted(self.pairs, wanted[met])
        ends[met] = np.column_stack([self.low[places], self.high[places]])
        mirrored = row > column
        ends[mirrored] = 1 - ends[mirrored][:, ::-1]
        return ends


def score_intervals(bots: int, groups: Sequence[Matches]) -> ScoreIntervals:
    parts = [_add_by_pair(*part) for part in _deal_totals(bots, groups)]
    if not parts:
        return ScoreIntervals(bots, np.zeros(0, np.int64), np.zeros(0), np.zeros(0))
    pairs, sums = _add_by_pair(*(np.concatenate(p, axis=-1) for p in zip(*parts, strict=True)))
    return ScoreIntervals(bots, pairs, *_ends(*sums))


def score_interval(deal: Integers, scores: Floats) -> tuple[float, float]:
    """Returns the interval of the mean of some scores from 0 to 1, given the deal of each."""
    _, numbers = np.unique(deal, return_inverse=True)
    terms = _terms(np.bincount(numbers, scores).astype(float), np.bincount(numbers))
    low, high = _ends(*terms.sum(axis=1, keepdims=True))
    return float(low[0]), float(high[0])


def _deal_totals(bots: int, groups: Sequence[Matches]) -> Iterator[tuple[Integers, Floats]]:
    """Yields, for some deals at a time, each pair in each deal and its `_terms`."""
    groups = [group for group in groups if len(group.deal)]
    if not groups:
        return
    distinct, numbers = np.unique(np.concatenate([g.deal for g in groups]), return_inverse=True)
    numbers_by_group = np.split(numbers, np.cumsum([len(g.deal) for g in groups])[:-1])
    pairs = sum(group.bot.size * (group.bot.shape[1] - 1) // 2 for group in groups)
    step = 1 + len(distinct) // (1 + pairs // _PAIRS_AT_ONCE)
    for start in range(0, len(distinct), step):
        codes = [
            code
            for group, number in zip(groups, numbers_by_group, strict=True)
            for rows in [np.flatnonzero((start <= number) & (number < start + step))]
            for code in _codes(bots, Matches(group.bot[rows], group.rank[rows], number[rows]))
        ]
        ordered = np.sort(np.concatenate(codes))
        keys = ordered >> 2
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        points = np.add.reduceat(ordered & 3, starts) / 2
        yield keys[starts] % bots**2, _terms(points, np.diff(starts, append=len(keys)))


def _codes(bots: int, group: Matches) -> Iterator[Integers]:
    """Packs each meeting's deal, pair and half points into a number, which is quick to sort."""
    bot = group.bot.astype(np.int64)
    for first, second, score in group.pairs():
        ours, theirs = bot[:, first], bot[:, second]
        halves = np.where(ours < theirs, 2 * score, 2 - 2 * score).astype(np.int64)
        pair = np.minimum(ours, theirs) * bots + np.maximum(ours, theirs)
        yield ((group.deal[:, None] * bots**2 + pair) << 2 | halves).ravel()


def _terms(points: Floats, meetings: Integers) -> Floats:
    """What each deal adds to the sums that `_ends` takes."""
    return np.stack([points, meetings, points**2, points * meetings, meetings**2], dtype=float)


def _add_by_pair(pair: Integers, terms: Floats) -> tuple[Integers, Floats]:
    pairs, places = np.unique(pair, return_inverse=True)
    return pairs, np.stack([np.bincount(places, term) for term in terms])


def _ends(
    points: Floats, meetings: Floats, points_squared: Floats, both: Floats, meetings_squared: Floats
) -> tuple[Floats, Floats]:
    score = points / meetings
    scatter = points_squared - 2 * score * both + score**2 * meetings_squared
    widest = score * (1 - score) * meetings_squared
    deals = meetings**2 / meetings_squared
    unbiased = scatter * deals / np.maximum(deals - 1, 1)
    share = np.divide(unbiased, widest, out=np.ones_like(score), where=widest > 0)
    duels = (deals + _PRIOR_DEALS) / (share + _PRIOR_DEALS / deals)
    # Near Student's t, since the scatter is itself measured.
    z = _Z * (1 + 1.2 / (deals + 1))
    middle = score + z**2 / (2 * duels)
    reach = z * np.sqrt(score * (1 - score) / duels + z**2 / (4 * duels**2))
    scale = 1 + z**2 / duels
    return ((middle - reach) / scale).clip(0, score), ((middle + reach) / scale).clip(score, 1)
