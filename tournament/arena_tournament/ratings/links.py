"""Which ratings the results tie together, and which they limit on one side only."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arena_tournament.ratings.matches import Integers, PairTotals

Bound = Literal["lower", "upper"]
Flags = NDArray[np.bool_]


def find_pools(pairs: PairTotals) -> Integers:
    """For each bot, the lowest number among the bots that a chain of meetings joins it to."""
    lowest = np.arange(pairs.bots)
    while not np.array_equal(first := lowest[pairs.first], second := lowest[pairs.second]):
        np.minimum.at(lowest, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(further := lowest[lowest], lowest):
            lowest = further
    return lowest


def find_bounds(reaches: Flags) -> list[Bound | None]:
    """Says for each bot of one pool whether its rating is only a bound, from `find_chains`."""
    peers = reaches & reaches.T
    beats = reaches & ~peers
    majority = 2 * peers.sum(axis=1) > len(reaches)
    above = np.asarray(~beats.any(axis=0) | beats[:, majority].any(axis=1))
    below = np.asarray(~beats.any(axis=1) | beats[majority].any(axis=0))
    return mark_bounds(majority, above, below)


def mark_bounds(majority: Flags, above: Flags, below: Flags) -> list[Bound | None]:
    """Marks those above or below the majority, or in a group that never lost or never won.

    Where one group took every point from another, only the prior keeps their gap finite. The mark
    goes on the few and not on the many: one hopeless bot does not make a bound of all the rest.
    """
    sides = zip(above & ~majority, below & ~majority, strict=True)
    return ["lower" if over else "upper" if under else None for over, under in sides]


def find_chains(pairs: PairTotals) -> Flags:
    """Says whether the row's bot took points from the column's, itself or through others."""
    reaches: Flags = np.eye(pairs.bots, dtype=bool)
    reaches[pairs.first, pairs.second], reaches[pairs.second, pairs.first] = pairs.points > 0
    while not reaches.all():
        steps = reaches.astype(np.float32)
        further = steps @ steps > 0
        if np.array_equal(further, reaches):
            break
        reaches = further
    return reaches
