"""How long a running league has still to go."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from statistics import median_low

#: The pace follows the latest arrivals only, since bots and workers come and go.
_MOST_ARRIVALS = 300
#: A gap of more than so many usual ones is taken for a pause between two runs.
_LONGEST_GAP = 20


def seconds_left(arrivals: Sequence[tuple[datetime, int]], matches_left: int) -> float | None:
    """Estimates from when the latest matches arrived, and how many. None if too few have."""
    latest = pairwise(arrivals[-_MOST_ARRIVALS:])
    steps = [((end - start).total_seconds(), matches) for (start, _), (end, matches) in latest]
    if len(steps) < 2 or not matches_left:
        return None
    longest = _LONGEST_GAP * median_low(gap for gap, _ in steps)
    gaps, matches = zip(*(step for step in steps if step[0] <= longest), strict=True)
    return float(matches_left * sum(gaps) / sum(matches))
