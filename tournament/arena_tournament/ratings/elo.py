"""Elo ratings for a set of matches, whatever their order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena_tournament.model.errors import InputError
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


class _Estimates(NamedTuple):
    elo: Floats
    covariance: Floats
    #: Widened for near sweeps. That is for their far side, so likelihoods go without it.
    interval_covariance: Floats
    deals: Integers

    def error(self, bot: int) -> float | None:
        degrees = int(self.deals[bot]) - 1
        variance = self.interval_covariance[bot, bot]
        return t_95(degrees) * _deviation(variance, degrees) if degrees else None

    def gap(self, first: int, second: int) -> Gap:
        lead = float(self.elo[first] - self.elo[second])
        degrees = int(min(self.deals[first], self.deals[second])) - 1
        if not degrees:
            return Gap(lead, None, None)
        plain, widened = (
            _deviation(c[first, first] + c[second, second] - 2 * c[first, second], degrees)
            for c in (self.covariance, self.interval_covariance)
        )
        return Gap(lead, t_95(degrees) * widened, t_below(lead / max(plain, 1e-6), degrees))


@dataclass(frozen=True)
class Ratings:
    #: The bots that have played: pool by pool, the largest first, and best first within each.
    ranked: tuple[Rating, ...]
    #: What the row's bot scored against the column's.
    points: Floats
    _estimates: _Estimates

    def gap(self, first: int, second: int) -> Gap:
        """Measures the first bot's lead over the second, which is of the same pool."""
        return self._estimates.gap(first, second)


def rate_matches(
    names: Sequence[str],
    groups: Sequence[Matches],
    prior: float = DEFAULT_PRIOR,
    anchor: tuple[str, float] | None = None,
) -> Ratings:
    """Rates the bots of these matches.

    A pool has a mean of 1500, unless it holds the anchor: then it is measured from that bot.
    """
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

    products, deals = measure_scatter(groups, strength)
    elo = MEAN_ELO + ELO_A_UNIT * strength
    covariance, widening = np.zeros_like(products), np.zeros_like(products)
    for pool, fit in zip(pools, fits, strict=True):
        cells = np.ix_(pool, pool)
        covariance[cells] = ELO_A_UNIT**2 * fit.covariance(products[cells] + fit.prior_scatter)
        widening[cells] = ELO_A_UNIT**2 * fit.covariance(fit.near_sweep_scatter)
    estimates = _Estimates(elo, covariance, covariance + widening, deals)

    ranked = []
    for number, pool in enumerate(pools):
        # Rounded, so that equal bots are listed by name and not by the last bits of a sum.
        bots = sorted(pool.tolist(), key=lambda bot: (-round(float(elo[bot]), 6), names[bot]))
        held = next((bot for bot in bots if anchor and names[bot] == anchor[0]), None)
        for bot in bots:
            if anchor and held is not None:
                lead, error, _ = estimates.gap(bot, held)
                rating = anchor[1] + lead
            else:
                rating, error = float(elo[bot]), estimates.error(bot)
            ranked.append(Rating(bot, rating, error, bounds[bot], number))
    return Ratings(tuple(ranked), totals.points, estimates)


def _refuse_bounds(names: Sequence[str], bounds: dict[int, Bound | None]) -> None:
    for bot, bound in bounds.items():
        if bound:
            raise InputError(
                f"with a prior of 0 the rating of {names[bot]} is infinite: alone or as one of a "
                f"group, it {'won' if bound == 'lower' else 'lost'} every match against the rest. "
                "Use a prior above 0."
            )


def _deviation(variance: float, degrees: int) -> float:
    return math.sqrt(max(variance, 0) * (degrees + 1) / degrees)
