"""Which ratings the results tie together, and which they limit on one side only."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arena_tournament.ratings.matches import Floats

Bound = Literal["lower", "upper"]


def find_pools(points: Floats) -> list[NDArray[np.intp]]:
    """The groups of bots that a chain of meetings joins. A bot without a match is in none."""
    met = points + points.T > 0
    left = met.sum(axis=1) > 0
    pools = []
    while left.any():
        pool = [np.flatnonzero(left)[:1]]
        while len(pool[-1]):
            left[pool[-1]] = False
            pool.append(np.flatnonzero(met[pool[-1]].any(axis=0) & left))
        pools.append(np.sort(np.concatenate(pool)))
    return pools


def find_bounds(points: Floats | NDArray[np.bool_]) -> list[Bound | None]:
    """Says for each bot of one pool whether its rating is only a bound.

    Where one group took every point from another, only the prior keeps their gap finite. The mark
    goes on the few and not on the many: one hopeless bot does not make a bound of all the rest.
    """
    reaches = find_chains(points)
    peers = reaches & reaches.T
    beats = reaches & ~peers
    majority = 2 * peers.sum(axis=1) > len(points)
    lower = ~majority & (~beats.any(axis=0) | beats[:, majority].any(axis=1))
    upper = ~majority & (~beats.any(axis=1) | beats[majority].any(axis=0))
    return [
        "lower" if low else "upper" if up else None for low, up in zip(lower, upper, strict=True)
    ]


def find_chains(points: Floats | NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Says whether the row's bot took points from the column's, itself or through others."""
    reaches: NDArray[np.bool_] = (points > 0) | np.eye(len(points), dtype=bool)
    while not reaches.all():
        steps = reaches.astype(np.float32)
        further = steps @ steps > 0
        if np.array_equal(further, reaches):
            break
        reaches = further
    return reaches
