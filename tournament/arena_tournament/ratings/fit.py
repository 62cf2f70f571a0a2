"""The Bradley-Terry fit of one pool. Strengths are in natural-log units, with a mean of 0."""

from typing import NamedTuple

import numpy as np

from arena_tournament.model.errors import ArenaError
from arena_tournament.ratings.matches import Floats

_MOST_STEPS = 500
_LONGEST_STEP = 4.0
_PRECISION = 1e-10


class Fit(NamedTuple):
    strength: Floats
    #: The pseudo-inverse of the log-likelihood's curvature.
    sensitivity: Floats
    #: The variance of the scores that the prior stands for.
    prior_scatter: Floats
    #: What the intervals of near sweeps need beyond that.
    near_sweep_scatter: Floats
    #: The same with its direction. For each near sweep, a column of how far each strength moves if
    #: the sweep is one deviation more one-sided than it looks.
    near_sweep_shifts: Floats

    def covariance(self, scatter: Floats) -> Floats:
        """The sandwich estimate: how far the strengths vary if the scores scatter so."""
        return self.sensitivity @ scatter @ self.sensitivity


def expected_score(lead: Floats) -> Floats:
    odds_against: Floats = np.exp(-np.maximum(lead, -700))
    return 1 / (1 + odds_against)


def fit_pool(weighted_points: Floats, prior: float) -> Fit:
    """Maximises the likelihood, with about `prior` virtual draws for each bot."""
    meetings = weighted_points + weighted_points.T
    shares = meetings / meetings.sum(axis=1, keepdims=True)
    draws = prior * (shares + shares.T) / 2
    points = weighted_points + draws / 2
    strength = np.zeros(len(points))
    likelihood = _log_likelihood(points, strength)
    for _ in range(_MOST_STEPS):
        p = expected_score(strength[:, None] - strength)
        information = (meetings + draws) * p * p.T
        curvature = _laplacian(information)
        # A constant added to every cell makes a Laplacian regular, and keeps the mean at 0.
        constant = np.trace(curvature) / len(points) ** 2
        slope = (points * p.T - points.T * p).sum(axis=1)
        step = np.linalg.solve(curvature + constant, slope)
        if slope @ step < _PRECISION**2 * points.sum():
            inverse = np.linalg.inv(curvature + constant) - 1 / (constant * len(points) ** 2)
            # Without this a sweep, or a run of evenly split deals, would get an interval of 0.
            spread = draws * ((p**2 + p.T**2) / 2 + 3 * p * p.T)
            widening = _near_sweep_widening(weighted_points)
            by_pair = information * np.maximum.outer(abs(widening), abs(widening))
            shifts = inverse @ _near_sweep_scores(widening, by_pair)
            return Fit(strength + step, inverse, _laplacian(spread), _laplacian(by_pair), shifts)
        step *= min(1, _LONGEST_STEP / np.abs(step[:, None] - step)[meetings > 0].max())
        floor = likelihood - 1e-12 * abs(likelihood)
        while (likelihood := _log_likelihood(points, strength + step)) < floor:
            step /= 2
        strength += step
    raise ArenaError("the ratings do not settle: the results are too one-sided for so weak a prior")


def _near_sweep_widening(points: Floats) -> Floats:
    """For each bot, the variance to add, as a multiple of that of independent duels.

    It is negative for a bot that lost nearly everything.

    Where a rating rests on a few upsets, the truth can lie much further out than in. Without this
    a duel's interval covers as little as 75% there; the constants are chosen to keep it at 92%.
    """
    won, lost = points.sum(axis=1), points.sum(axis=0)
    upsets = np.minimum(won, lost)
    lopsided = (upsets > 0) & (upsets <= (won + lost) / 7)
    widening: Floats = np.sign(won - lost) * lopsided * 4 / np.maximum(upsets, 1) ** 2
    return widening


def _near_sweep_scores(widening: Floats, by_pair: Floats) -> Floats:
    """For each near sweep, a column of the scores that one deviation of its widening moves."""
    bots = np.flatnonzero(widening)
    # A pair's widening belongs to the more one-sided of the two, and equals share it.
    size = np.round(abs(widening), 9)
    own = by_pair[:, bots] * (1 + np.sign(size[bots] - size[:, None])) / 2
    variance = own.sum(axis=0)
    own[bots, np.arange(len(bots))] = -variance
    scores: Floats = -np.sign(widening[bots]) * own / np.sqrt(np.where(variance, variance, 1))
    return scores


def _log_likelihood(points: Floats, strength: Floats) -> float:
    winner, loser = np.nonzero(points)
    return -float(points[winner, loser] @ np.logaddexp(0, strength[loser] - strength[winner]))


def _laplacian(weights: Floats) -> Floats:
    degrees: Floats = np.diag(weights.sum(axis=1))
    return degrees - weights
