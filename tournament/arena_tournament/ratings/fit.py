"""The Bradley-Terry fit of one pool. Strengths are in natural-log units, with a mean of 0."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena_tournament.model.errors import ArenaError
from arena_tournament.ratings.matches import Floats, PairTotals

_MOST_STEPS = 500
_LONGEST_STEP = 4.0
_PRECISION = 1e-10

#: Given each pair's information, says how far the strengths move for such scores of the bots.
Solver = Callable[[PairTotals, Floats, Floats], Floats]


class Fit(NamedTuple):
    strength: Floats
    #: For each pair, the log-likelihood's curvature.
    information: Floats
    #: For each pair, the variance of the score that the prior stands for.
    prior_scatter: Floats
    #: For each pair, what the intervals of near sweeps need beyond that.
    near_sweep_scatter: Floats
    #: The share of that which is for the first of the pair. The rest is for the second.
    first_share: Floats
    #: For each bot, 1 if it won nearly everything, -1 if it lost nearly everything, or else 0.
    near_sweep: Floats


def expected_score(lead: Floats) -> Floats:
    odds_against: Floats = np.exp(-np.maximum(lead, -700))
    return 1 / (1 + odds_against)


def fit_pool(pairs: PairTotals, prior: float, solve: Solver) -> Fit:
    """Maximises the likelihood, with about `prior` virtual draws for each bot."""
    meetings = pairs.weighted_points.sum(axis=0)
    played = pairs.by_bot(meetings, meetings)
    draws = prior * meetings * (1 / played[pairs.first] + 1 / played[pairs.second]) / 2
    won, lost = pairs.weighted_points + draws / 2
    meetings += draws

    def leads(strength: Floats) -> Floats:
        return strength[pairs.first] - strength[pairs.second]

    def log_likelihood(strength: Floats) -> float:
        lead = leads(strength)
        return -float(won @ np.logaddexp(0, -lead) + lost @ np.logaddexp(0, lead))

    strength = np.zeros(pairs.bots)
    likelihood = log_likelihood(strength)
    for _ in range(_MOST_STEPS):
        p, q = expected_score(leads(strength)), expected_score(-leads(strength))
        information = meetings * p * q
        surprise = won * q - lost * p
        slope = pairs.by_bot(surprise, -surprise)
        step = solve(pairs, information, slope)
        if slope @ step < _PRECISION**2 * meetings.sum():
            # Without this a sweep, or a run of evenly split deals, would get an interval of 0.
            spread = draws * ((p**2 + q**2) / 2 + 3 * p * q)
            return Fit(strength + step, information, spread, *_near_sweeps(pairs, information))
        step *= min(1, _LONGEST_STEP / np.abs(leads(step)).max())
        floor = likelihood - 1e-12 * abs(likelihood)
        while (likelihood := log_likelihood(strength + step)) < floor:
            step /= 2
        strength += step
    raise ArenaError("the ratings do not settle: the results are too one-sided for so weak a prior")


def _near_sweeps(pairs: PairTotals, information: Floats) -> tuple[Floats, Floats, Floats]:
    """The last three fields of `Fit`.

    Where a rating rests on a few upsets, the truth can lie much further out than in. Without this
    a duel's interval covers as little as 75% there; the constants are chosen to keep it at 92%.
    """
    won, lost = pairs.by_bot(*pairs.weighted_points), pairs.by_bot(*pairs.weighted_points[::-1])
    upsets = np.minimum(won, lost)
    lopsided = (upsets > 0) & (upsets <= (won + lost) / 7)
    # As a multiple of the variance of independent duels.
    widening = lopsided * 4 / np.maximum(upsets, 1) ** 2
    first, second = widening[pairs.first], widening[pairs.second]
    # A pair's widening is for the more one-sided of the two, and equals share it.
    first_share = (1 + np.sign(np.round(first - second, 9))) / 2
    return information * np.maximum(first, second), first_share, np.sign(won - lost) * lopsided
