"""Finishing places as columns, and what they add up to for each pair of bots."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

#: Bounds the memory, whatever the number of matches.
SEATS_AT_ONCE = 2**19


class Matches(NamedTuple):
    """Matches with the same number of seats: a row for each, and a column for each seat."""

    #: Numbered from 0.
    bot: Integers
    #: Lower is better.
    rank: NDArray[Any]
    #: A number for each match. Those that share one shared their luck.
    deal: Integers

    @property
    def weight(self) -> float:
        """The weight of each pair. A match's pairs overlap, so each tells less than a duel."""
        seats: int = self.bot.shape[1]
        return 3 / (seats + 1)

    def pairs(self) -> Iterator[tuple[slice, slice, Floats]]:
        """Each two seats, as columns side by side, with the first one's score: 1, 1/2 or 0."""
        for apart in range(1, self.bot.shape[1]):
            first, second = slice(None, -apart), slice(apart, None)
            ours, theirs = self.rank[:, first], self.rank[:, second]
            yield first, second, (ours < theirs) + (ours == theirs) / 2

    def sole_winners(self) -> NDArray[np.bool_]:
        first: NDArray[np.bool_] = self.rank == self.rank.min(axis=1, keepdims=True)
        first &= first.sum(axis=1, keepdims=True) == 1
        return first


class PairTotals(NamedTuple):
    """What the row's bot scored against the column's."""

    points: Floats
    weighted_points: Floats


def total_pairs(bots: int, groups: Sequence[Matches]) -> PairTotals:
    points, weighted = np.zeros((bots, bots)), np.zeros((bots, bots))
    for group in groups:
        scored = np.zeros(bots * bots)
        parts = 1 + group.bot.size // SEATS_AT_ONCE
        for part in map(Matches, *(np.array_split(column, parts) for column in group)):
            bot = part.bot.astype(np.intp)
            for first, second, score in part.pairs():
                ours, theirs = bot[:, first].ravel(), bot[:, second].ravel()
                np.add.at(scored, ours * bots + theirs, score.ravel())
                np.add.at(scored, theirs * bots + ours, 1 - score.ravel())
        points += scored.reshape(bots, bots)
        weighted += group.weight * scored.reshape(bots, bots)
    return PairTotals(points, weighted)
