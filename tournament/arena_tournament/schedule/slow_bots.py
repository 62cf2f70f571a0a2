"""Which bots take so long that they would hold up a league."""

from collections.abc import Mapping
from statistics import median_low

_LEAST_SECONDS = 0.5
_TIMES_THE_OTHERS = 10
_LEAST_STALL = 4.0


def slow_bots(seconds_a_match: Mapping[str, float]) -> set[str]:
    """Returns those that take over half a second a match, and ten times the median."""
    usual = median_low(seconds_a_match.values()) if seconds_a_match else 0.0
    limit = max(_LEAST_SECONDS, _TIMES_THE_OTHERS * usual)
    return {name for name, seconds in seconds_a_match.items() if seconds > limit}


def stalling_bots(stalls: Mapping[str, float]) -> set[str]:
    """Returns those whose failed starts, in one block, took longer than a block should."""
    return {name for name, seconds in stalls.items() if seconds > _LEAST_STALL}
