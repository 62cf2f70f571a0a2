"""Student's t distribution. SciPy has it, but takes longer to import than a leaderboard to fit."""

import math
from functools import cache

_MOST_EXACT_DEGREES = 200


def t_below(t: float, degrees: int) -> float:
    """The probability of a value below `t` (Abramowitz and Stegun, 26.7.3, 26.7.4 and 26.7.8)."""
    if degrees > _MOST_EXACT_DEGREES:
        z = t * (1 - 1 / (4 * degrees)) / math.sqrt(1 + t * t / (2 * degrees))
        return math.erfc(-z / math.sqrt(2)) / 2
    angle = math.atan(t / math.sqrt(degrees))
    odd = degrees % 2
    cosine = math.cos(angle)
    term, series = cosine**odd, 0.0
    for power in range(odd, degrees - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    within = math.sin(angle) * series
    return 0.5 + ((angle + within) / math.pi if odd else within / 2)


@cache
def t_95(degrees: int) -> float:
    """Returns half the width of the central 95% of Student's distribution."""
    low, high = 1.9, 13.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if t_below(middle, degrees) < 0.975 else (low, middle)
    return low
