"""One pool's strengths, and how uncertain they are. All is in natural-log units."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from arena_tournament.ratings.fit import Fit, fit_pool
from arena_tournament.ratings.links import Bound, find_bounds, find_chains
from arena_tournament.ratings.matches import Floats, Integers, Matches, PairTotals
from arena_tournament.ratings.scatter import measure_scatter

_ROWS_AT_ONCE = 256


class Variance(NamedTuple):
    plain: float
    #: What near sweeps add, to be safe on either side.
    widening: float
    #: For each near sweep, how far the truth moves if that is one deviation more one-sided.
    shifts: Floats


class Pool(Protocol):
    """The bots are numbered within the pool. Only the bounds are known before `fit`."""

    bounds: list[Bound | None]
    strength: Floats
    #: For each bot, the number of deals that it played.
    deals: Integers

    def fit(self, pairs: PairTotals, groups: Sequence[Matches], prior: float) -> None: ...

    def centre_on(self, bots: Integers) -> None:
        """Makes "the mean" that of these bots alone."""

    def variance(self, first: int, second: int | None) -> Variance:
        """Of the first's lead over the second, or over the mean."""

    def is_limited(self, first: int, second: int) -> tuple[bool, bool]:
        """Whether the results limit the first's lead over the second from below, and from above."""


class SmallPool:
    """Has the exact sandwich estimate, for which it holds a few square matrices."""

    def __init__(self, pairs: PairTotals) -> None:
        self._chains = find_chains(pairs)
        self.bounds = find_bounds(self._chains)

    def fit(self, pairs: PairTotals, groups: Sequence[Matches], prior: float) -> None:
        fit = fit_pool(pairs, prior, _solve)
        self.strength = fit.strength
        curvature, constant = _regular(pairs, fit.information)
        sensitivity = np.asarray(np.linalg.inv(curvature), float)
        del curvature
        sensitivity -= 1 / (constant * pairs.bots**2)
        scatter, self.deals = measure_scatter(groups, fit.strength)
        scatter += pairs.laplacian(fit.prior_scatter)
        self._covariance = _sandwich(sensitivity, scatter)
        self._widening = None
        if fit.near_sweep.any():
            self._widening = _sandwich(sensitivity, pairs.laplacian(fit.near_sweep_scatter))
        self._shifts = sensitivity @ _near_sweep_scores(pairs, fit)

    def centre_on(self, bots: Integers) -> None:
        self.strength -= self.strength[bots].mean()
        self._shifts -= self._shifts[bots].mean(axis=0)
        for covariance in (self._covariance, self._widening):
            if covariance is not None:
                covariance -= covariance[bots].mean(axis=0)
                covariance -= covariance[:, bots].mean(axis=1, keepdims=True)

    def variance(self, first: int, second: int | None) -> Variance:
        def within(covariance: Floats | None) -> float:
            if covariance is None:
                return 0
            if second is None:
                return float(covariance[first, first])
            own = covariance[first, first] + covariance[second, second]
            return float(own - 2 * covariance[first, second])

        shifts = self._shifts[first] - (0 if second is None else self._shifts[second])
        return Variance(within(self._covariance), within(self._widening), shifts)

    def is_limited(self, first: int, second: int) -> tuple[bool, bool]:
        return self._chains[first, second], self._chains[second, first]


def _regular(pairs: PairTotals, information: Floats) -> tuple[Floats, float]:
    """A constant added to every cell makes a Laplacian regular, and keeps the mean at 0."""
    curvature = pairs.laplacian(information)
    constant = np.trace(curvature) / pairs.bots**2
    curvature += constant
    return curvature, constant


def _solve(pairs: PairTotals, information: Floats, scores: Floats) -> Floats:
    return np.asarray(np.linalg.solve(_regular(pairs, information)[0], scores), float)


def _sandwich(sensitivity: Floats, scatter: Floats) -> Floats:
    """How far the strengths vary if the scores scatter so. It overwrites `scatter`."""
    for _ in range(2):
        for start in range(0, len(scatter), _ROWS_AT_ONCE):
            rows = scatter[start : start + _ROWS_AT_ONCE]
            rows[:] = rows @ sensitivity
        scatter = scatter.T
    return scatter


def _near_sweep_scores(pairs: PairTotals, fit: Fit) -> Floats:
    """For each near sweep, a column of the scores that one deviation of its widening moves."""
    bots = np.flatnonzero(fit.near_sweep)
    columns = np.cumsum(fit.near_sweep != 0) - 1
    scores = np.zeros((pairs.bots, len(bots)))
    for ours, theirs, share in (
        (pairs.first, pairs.second, fit.first_share),
        (pairs.second, pairs.first, 1 - fit.first_share),
    ):
        own = share * fit.near_sweep_scatter
        scores[theirs[own > 0], columns[ours[own > 0]]] = -own[own > 0]
    variance = -scores.sum(axis=0)
    scores[bots, columns[bots]] = variance
    scores *= fit.near_sweep[bots] / np.sqrt(np.where(variance, variance, 1))
    return scores
