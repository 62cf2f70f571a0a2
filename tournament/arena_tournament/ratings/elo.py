"""Elo ratings for a set of matches, whatever their order."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena_tournament.model.errors import InputError
from arena_tournament.ratings.links import Bound, find_pools
from arena_tournament.ratings.matches import Floats, Integers, Matches, PairTotals, total_pairs
from arena_tournament.ratings.pool import Pool, SmallPool
from arena_tournament.ratings.student import t_95, t_below

MEAN_ELO = 1500.0
ELO_A_UNIT = 400 / math.log(10)
DEFAULT_PRIOR = 1.0
#: More bots than this have no square matrices: no cross table, and sampled variances.
MOST_IN_A_SQUARE = 3000


class Rating(NamedTuple):
    #: Its place in the names.
    bot: int
    elo: float
    #: How far to either side an interval must reach to hold 95%. None after a single deal.
    error: float | None
    bound: Bound | None
    pool: int


class Gap(NamedTuple):
    """By how much one bot leads another. After a single deal only `elo` is known."""

    elo: float
    error: float | None
    #: That the first is truly the stronger.
    likelihood: float | None


class Interval(NamedTuple):
    """The ends of a 95% interval. An end is None where the results set no limit."""

    lower: float | None
    upper: float | None

    def shifted(self, elo: float) -> "Interval":
        return Interval(*(None if end is None else end + elo for end in self))


@dataclass(frozen=True)
class Ratings:
    #: The bots that have played: pool by pool, the largest first, and best first within each.
    ranked: tuple[Rating, ...]
    #: What the row's bot scored against the column's. Empty for more than `MOST_IN_A_SQUARE` bots.
    points: Floats
    _estimates: "_Estimates"

    def gap(self, first: int, second: int) -> Gap:
        """Measures the first bot's lead over the second, which is of the same pool."""
        return self._estimates.gap(first, second)

    def interval(self, bot: int) -> Interval:
        """The interval of a bot's rating, which reaches further on the far side of a near sweep."""
        held, elo = self._estimates.origin(bot)
        return self._estimates.interval(bot, held).shifted(elo)

    def gap_interval(self, first: int, second: int) -> Interval:
        """The interval of the first bot's lead over the second, which is of the same pool."""
        return self._estimates.interval(first, second)


def rate_matches(
    names: Sequence[str],
    groups: Sequence[Matches],
    prior: float = DEFAULT_PRIOR,
    anchor: tuple[str, float] | None = None,
    *,
    current: int | None = None,
    most_exact: int | None = None,
) -> Ratings:
    """Rates the bots of these matches.

    A pool has a mean of 1500, unless it holds the anchor: then it is measured from that bot.
    With `current`, only so many of the first names make the mean and have `points`. A pool of more
    than `most_exact` bots has sampled variances, which are quicker to find.
    """
    totals = total_pairs(len(names), groups)
    current = len(names) if current is None else current
    parts = sorted(
        _split_by_pool(totals, groups),
        key=lambda part: (
            -bisect_left(part.bots, current),
            -part.pairs.points.sum(),
            min(names[bot] for bot in part.bots),
        ),
    )
    # With several pools, the parts are a copy of the totals, which a large field has no room for.
    kept = totals.among_first(current) if current <= MOST_IN_A_SQUARE else None
    del totals
    held = (names.index(anchor[0]), anchor[1]) if anchor and anchor[0] in names else None
    estimates, ranked = _Estimates(len(names), held), []
    for number, (bots, pairs, matches) in enumerate(parts):
        pool = _new_pool(pairs, most_exact or MOST_IN_A_SQUARE)
        if not prior:
            _refuse_bounds([names[bot] for bot in bots], pool.bounds)
        pool.fit(pairs, matches, prior)
        if 0 < (centre := bisect_left(bots, current)) < len(bots):
            pool.centre_on(np.arange(centre))
        estimates.add(bots, pool)
        rows = []
        for bot, bound in zip(bots, pool.bounds, strict=True):
            origin, elo = estimates.origin(bot)
            lead, error, _ = estimates.gap(bot, origin)
            rows.append(Rating(bot, elo + lead, error, bound, number))
        # Rounded, so that equal bots are listed by name and not by the last bits of a sum.
        ranked += sorted(rows, key=lambda row: (-round(row.elo, 6), names[row.bot]))
    points = kept.square(*kept.points) if kept else np.zeros((0, 0))
    return Ratings(tuple(ranked), points, estimates)


class _Estimates:
    """The fitted pools, in Elo and by the bots' own numbers. A `second` of None is the mean."""

    def __init__(self, bots: int, anchor: tuple[int, float] | None) -> None:
        self._anchor = anchor
        self._pools: dict[int, Pool] = {}
        self._within = [0] * bots

    def add(self, bots: Sequence[int], pool: Pool) -> None:
        for within, bot in enumerate(bots):
            self._pools[bot], self._within[bot] = pool, within

    def origin(self, bot: int) -> tuple[int | None, float]:
        """The bot that this one is measured from, and its rating."""
        if self._anchor and self._pools.get(self._anchor[0]) is self._pools[bot]:
            return self._anchor
        return None, MEAN_ELO

    def gap(self, first: int, second: int | None) -> Gap:
        pool, ours, theirs, lead, degrees = self._compared(first, second)
        if not degrees:
            return Gap(lead, None, None)
        plain, widening, _ = pool.variance(ours, theirs)
        # The widening is for the far side of a near sweep, so the likelihood goes without it.
        likelihood = t_below(lead / max(_deviation(plain, degrees), 1e-6), degrees)
        return Gap(lead, t_95(degrees) * _deviation(plain + widening, degrees), likelihood)

    def interval(self, first: int, second: int | None) -> Interval:
        pool, ours, theirs, lead, degrees = self._compared(first, second)
        if not degrees:
            return Interval(None, None)
        plain, _, shifts = pool.variance(ours, theirs)
        # Each near sweep widens only the side to which it shifts the truth.
        below, above = (
            t_95(degrees) * _deviation(plain + float(side @ side), degrees)
            for side in (np.minimum(shifts, 0), np.maximum(shifts, 0))
        )
        if theirs is None:
            has_lower, has_upper = pool.bounds[ours] != "upper", pool.bounds[ours] != "lower"
        else:
            has_lower, has_upper = pool.is_limited(ours, theirs)
        return Interval(lead - below if has_lower else None, lead + above if has_upper else None)

    def _compared(self, first: int, second: int | None) -> tuple[Pool, int, int | None, float, int]:
        """The pool, the two bots' numbers in it, the first's lead, and its degrees of freedom."""
        pool, ours = self._pools[first], self._within[first]
        theirs = None if second is None else self._within[second]
        lead, deals = pool.strength[ours], pool.deals[ours]
        if theirs is not None:
            lead, deals = lead - pool.strength[theirs], min(deals, pool.deals[theirs])
        return pool, ours, theirs, ELO_A_UNIT * float(lead), int(deals) - 1


class _Part(NamedTuple):
    """One pool's bots, and their results with each bot numbered by its place among them."""

    bots: list[int]
    pairs: PairTotals
    groups: Sequence[Matches]


def _split_by_pool(totals: PairTotals, groups: Sequence[Matches]) -> Iterator[_Part]:
    label = find_pools(totals)
    if len(totals.first) and not label.any():
        yield _Part(list(range(totals.bots)), totals, groups)
        return
    members, within = _places_by_label(label), np.zeros(totals.bots, np.int32)
    rows = [_places_by_label(label[group.bot[:, 0]]) for group in groups]
    for pool, places in _places_by_label(label[totals.first]).items():
        within[members[pool]] = np.arange(len(members[pool]))
        sides = within[totals.first[places]], within[totals.second[places]]
        points = totals.points[:, places], totals.weighted_points[:, places]
        matches = [
            part.numbered(within[part.bot], part.deal)
            for group, own in zip(groups, rows, strict=True)
            if pool in own
            for part in [group.rows(own[pool])]
        ]
        yield _Part(
            members[pool].tolist(), PairTotals(len(members[pool]), *sides, *points), matches
        )


def _places_by_label(labels: Integers) -> dict[int, Integers]:
    order = np.argsort(labels, kind="stable")
    distinct, starts = np.unique(labels[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts)[1:], strict=True))


def _new_pool(pairs: PairTotals, most_exact: int) -> Pool:
    if pairs.bots <= most_exact:
        return SmallPool(pairs)
    # It needs SciPy, which takes longer to import than most leaderboards to fit.
    from arena_tournament.ratings.large_pool import LargePool

    return LargePool(pairs)


def _refuse_bounds(names: Sequence[str], bounds: Sequence[Bound | None]) -> None:
    for name, bound in zip(names, bounds, strict=True):
        if bound:
            raise InputError(
                f"with a prior of 0 the rating of {name} is infinite: alone or as one of a "
                f"group, it {'won' if bound == 'lower' else 'lost'} every match against the rest. "
                "Use a prior above 0."
            )


def _deviation(variance: float, degrees: int) -> float:
    """In Elo."""
    return ELO_A_UNIT * math.sqrt(max(variance, 0) * (degrees + 1) / degrees)
