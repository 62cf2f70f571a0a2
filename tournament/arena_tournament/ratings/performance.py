"""The rating that explains a score against opponents whose ratings are given."""

import numpy as np

from arena_tournament.ratings.elo import ELO_A_UNIT
from arena_tournament.ratings.fit import expected_score
from arena_tournament.ratings.matches import Floats

_REACH = 4000
_PRECISION = 0.01


def performance(score: float, opponents: Floats) -> float | None:
    """Takes the opponent's Elo in each meeting. None for a score of 0 or 1, which has no limit."""
    if not 1e-9 < score < 1 - 1e-9:
        return None
    elos, meetings = np.unique(opponents, return_counts=True)
    low, high = float(elos[0]) - _REACH, float(elos[-1]) + _REACH
    while high - low > _PRECISION:
        middle = (low + high) / 2
        expected = np.average(expected_score((middle - elos) / ELO_A_UNIT), weights=meetings)
        low, high = (middle, high) if expected < score else (low, middle)
    return (low + high) / 2
