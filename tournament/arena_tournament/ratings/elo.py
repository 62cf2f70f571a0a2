"""Elo ratings for a set of matches, whatever their order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena_tournament.errors import InputError
from arena_tournament.ratings.fit import fit_pool
from arena_tournament.ratings.links import Bound, find_bounds, find_pools
from arena_tournament.ratings.matches import Floats, Integers, Matches, total_pairs
from arena_tournament.ratings.scatter import measure_scatter
from arena_tournament.ratings.student import t_95, t_below

MEAN_ELO = 1500.0
ELO_A_UNIT = 400 / math.log(10)
DEFAULT_PRIOR = 1.0


class Rating(NamedTuple):
    #: Its place in the names.
    bot: int
    elo: float
    #: Half the 95% interval. None after a single deal.
    error: float | None
    bound: Bound | None
    pool: int


class Gap(NamedTuple):
    """By how much one bot leads another. After a single deal only `elo` is known."""

    elo: float
    error: float | None
    #: That the first is truly the stronger.
    likelihood: float | None


@dataclass(frozen=True)
class Ratings:
    #: The bots that have played: pool by pool, the largest first, and best first within each.
    ranked: tuple[Rating, ...]
    #: What the row's bot scored against the column's.
    points: Floats
    _elo: Floats
    _covariance: Floats
    _deals: Integers

    def gap(self, first: int, second: int) -> Gap:
        """For two bots of one pool."""
        return _gap(self._elo, self._covariance, self._deals, first, second)


def rate_matches(
    names: Sequence[str],
    groups: Sequence[Matches],
    prior: float = DEFAULT_PRIOR,
    anchor: tuple[str, float] | None = None,
) -> Ratings:
    """A pool has a mean of 1500, unless it holds the anchor: then it is measured from that bot."""
    totals = total_pairs(len(names), groups)
    pools = find_pools(totals.points)
    pools.sort(key=lambda p: (-len(p), -totals.points[p].sum(), min(names[bot] for bot in p)))
    strength = np.zeros(len(names))
    bounds: dict[int, Bound | None] = {}
    fits = []
    for pool in pools:
        points = totals.weighted_points[np.ix_(pool, pool)]
        bounds.update(zip(pool.tolist(), find_bounds(points), strict=True))
        if not prior:
            _refuse_bounds(names, bounds)
        fits.append(fit_pool(points, prior))
        strength[pool] = fits[-1].strength

    elo, covariance = MEAN_ELO + ELO_A_UNIT * strength, np.zeros_like(totals.points)
    if not pools:
        return Ratings((), totals.points, elo, covariance, np.zeros(len(names), np.int64))
    products, deals = measure_scatter(groups, strength)
    ranked = []
    for number, (pool, fit) in enumerate(zip(pools, fits, strict=True)):
        cells = np.ix_(pool, pool)
        covariance[cells] = ELO_A_UNIT**2 * fit.covariance(products[cells])
        # Rounded, so that equal bots are listed by name and not by the last bits of a sum.
        bots = sorted(pool.tolist(), key=lambda bot: (-round(float(elo[bot]), 6), names[bot]))
        held = next((bot for bot in bots if anchor and names[bot] == anchor[0]), None)
        for bot in bots:
            if anchor and held is not None:
                lead, error, _ = _gap(elo, covariance, deals, bot, held)
                rating = anchor[1] + lead
            else:
                rating, error = float(elo[bot]), _error(covariance[bot, bot], int(deals[bot]))
            ranked.append(Rating(bot, rating, error, bounds[bot], number))
    return Ratings(tuple(ranked), totals.points, elo, covariance, deals)


def _refuse_bounds(names: Sequence[str], bounds: dict[int, Bound | None]) -> None:
    for bot, bound in bounds.items():
        if bound:
            raise InputError(
                f"with a prior of 0 the rating of {names[bot]} is infinite: alone or as one of a "
                f"group, it {'won' if bound == 'lower' else 'lost'} every match against the rest. "
                "Use a prior above 0."
            )


def _gap(elo: Floats, covariance: Floats, deals: Integers, first: int, second: int) -> Gap:
    lead = float(elo[first] - elo[second])
    variance = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    fewest = int(min(deals[first], deals[second]))
    error = _error(variance, fewest)
    if error is None:
        return Gap(lead, None, None)
    return Gap(lead, error, t_below(lead * t_95(fewest - 1) / max(error, 1e-6), fewest - 1))


def _error(variance: float, deals: int) -> float | None:
    if deals < 2:
        return None
    return t_95(deals - 1) * math.sqrt(max(variance, 0) * deals / (deals - 1))
