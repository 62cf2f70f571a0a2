"""Elo ratings for a set of matches, whatever their order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_tournament.model.errors import InputError
from arena_tournament.ratings.fit import fit_pool
from arena_tournament.ratings.links import Bound, find_bounds, find_chains, find_pools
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

    def opened(self, below: bool, above: bool) -> "Interval":
        return Interval(None if below else self.lower, None if above else self.upper)


class _Estimates(NamedTuple):
    elo: Floats
    covariance: Floats
    #: Widened for near sweeps. That is for their far side, so likelihoods go without it.
    interval_covariance: Floats
    deals: Integers
    #: For each bot, its row of its pool's `near_sweep_shifts`, in Elo.
    shifts: dict[int, Floats]
    #: As `find_chains` gives them.
    chains: NDArray[np.bool_]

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
            _deviation(_gap_variance(c, first, second), degrees)
            for c in (self.covariance, self.interval_covariance)
        )
        return Gap(lead, t_95(degrees) * widened, t_below(lead / max(plain, 1e-6), degrees))

    def interval(self, bot: int, bound: Bound | None) -> Interval:
        around = _ends(self.covariance[bot, bot], self.shifts[bot], int(self.deals[bot]) - 1)
        return around.shifted(float(self.elo[bot])).opened(bound == "upper", bound == "lower")

    def gap_interval(self, first: int, second: int) -> Interval:
        around = _ends(
            _gap_variance(self.covariance, first, second),
            self.shifts[first] - self.shifts[second],
            int(min(self.deals[first], self.deals[second])) - 1,
        )
        lead = float(self.elo[first] - self.elo[second])
        return around.shifted(lead).opened(
            not self.chains[first, second], not self.chains[second, first]
        )


@dataclass(frozen=True)
class Ratings:
    #: The bots that have played: pool by pool, the largest first, and best first within each.
    ranked: tuple[Rating, ...]
    #: What the row's bot scored against the column's.
    points: Floats
    _estimates: _Estimates
    _intervals: dict[int, Interval]

    def interval(self, bot: int) -> Interval:
        """The interval of a bot's rating, which reaches further on the far side of a near sweep."""
        return self._intervals[bot]

    def gap_interval(self, first: int, second: int) -> Interval:
        """The interval of the first bot's lead over the second, which is of the same pool."""
        return self._estimates.gap_interval(first, second)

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
    chains = np.zeros(totals.points.shape, bool)
    fits = []
    for pool in pools:
        points = totals.weighted_points[np.ix_(pool, pool)]
        chains[np.ix_(pool, pool)] = pool_chains = find_chains(points)
        bounds.update(zip(pool.tolist(), find_bounds(pool_chains), strict=True))
        if not prior:
            _refuse_bounds(names, bounds)
        fits.append(fit_pool(points, prior))
        strength[pool] = fits[-1].strength

    products, deals = measure_scatter(groups, strength)
    elo = MEAN_ELO + ELO_A_UNIT * strength
    covariance, widening = np.zeros_like(products), np.zeros_like(products)
    shifts: dict[int, Floats] = {}
    for pool, fit in zip(pools, fits, strict=True):
        cells = np.ix_(pool, pool)
        covariance[cells] = ELO_A_UNIT**2 * fit.covariance(products[cells] + fit.prior_scatter)
        widening[cells] = ELO_A_UNIT**2 * fit.covariance(fit.near_sweep_scatter)
        shifts.update(zip(pool.tolist(), ELO_A_UNIT * fit.near_sweep_shifts, strict=True))
    estimates = _Estimates(elo, covariance, covariance + widening, deals, shifts, chains)

    ranked, intervals = [], {}
    for number, pool in enumerate(pools):
        # Rounded, so that equal bots are listed by name and not by the last bits of a sum.
        bots = sorted(pool.tolist(), key=lambda bot: (-round(float(elo[bot]), 6), names[bot]))
        held = next((bot for bot in bots if anchor and names[bot] == anchor[0]), None)
        for bot in bots:
            if anchor and held is not None:
                lead, error, _ = estimates.gap(bot, held)
                rating = anchor[1] + lead
                intervals[bot] = estimates.gap_interval(bot, held).shifted(anchor[1])
            else:
                rating, error = float(elo[bot]), estimates.error(bot)
                intervals[bot] = estimates.interval(bot, bounds[bot])
            ranked.append(Rating(bot, rating, error, bounds[bot], number))
    return Ratings(tuple(ranked), totals.points, estimates, intervals)


def _refuse_bounds(names: Sequence[str], bounds: dict[int, Bound | None]) -> None:
    for bot, bound in bounds.items():
        if bound:
            raise InputError(
                f"with a prior of 0 the rating of {names[bot]} is infinite: alone or as one of a "
                f"group, it {'won' if bound == 'lower' else 'lost'} every match against the rest. "
                "Use a prior above 0."
            )


def _gap_variance(covariance: Floats, first: int, second: int) -> float:
    own = covariance[first, first] + covariance[second, second]
    return float(own - 2 * covariance[first, second])


def _ends(variance: float, shifts: Floats, degrees: int) -> Interval:
    """The interval around 0. Each near sweep widens only the side to which it shifts the truth."""
    if not degrees:
        return Interval(None, None)
    below, above = (
        t_95(degrees) * _deviation(variance + float(side @ side), degrees)
        for side in (np.minimum(shifts, 0), np.maximum(shifts, 0))
    )
    return Interval(-below, above)


def _deviation(variance: float, degrees: int) -> float:
    return math.sqrt(max(variance, 0) * (degrees + 1) / degrees)
