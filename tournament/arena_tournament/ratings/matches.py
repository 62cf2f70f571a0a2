"""Finishing places as columns, and what they add up to for each pair of bots."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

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
    def times(self) -> Integers | None:
        """For each match, how many deals its own stands for. None: only itself."""
        return None

    def rows(self, chosen: Integers | slice) -> "Matches":
        return _matches(*(None if one is None else one[chosen] for one in (*self, self.times)))

    def numbered(self, bot: Integers, deal: Integers) -> "Matches":
        """The same matches, with other numbers for their bots and deals."""
        return _matches(bot, self.rank, deal, self.times)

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


class RepeatedMatches(Matches):
    """Matches in which one deal stands for all that had the same bots in the same places."""

    _times: Integers

    def __new__(cls, bot: Integers, rank: NDArray[Any], deal: Integers, times: Integers) -> Self:
        matches = super().__new__(cls, bot, rank, deal)
        matches._times = times
        return matches

    @property
    def times(self) -> Integers:
        return self._times


def _matches(*columns: Any) -> Matches:
    return Matches(*columns[:3]) if columns[3] is None else RepeatedMatches(*columns)


class PairTotals(NamedTuple):
    """What each two bots that met scored against each other. The first has the lower number."""

    bots: int
    first: Integers
    second: Integers
    #: The first's points and the second's, in two rows.
    points: Floats
    weighted_points: Floats

    def by_bot(self, of_first: Floats, of_second: Floats) -> Floats:
        """Adds up, for each bot, its values in all its pairs."""
        totals = np.zeros(self.bots)
        totals += np.bincount(self.first, of_first, self.bots)
        totals += np.bincount(self.second, of_second, self.bots)
        return totals

    def among_first(self, bots: int) -> "PairTotals":
        kept = slice(None) if bots == self.bots else self.second < bots
        sides = self.first[kept], self.second[kept]
        return PairTotals(bots, *sides, self.points[:, kept], self.weighted_points[:, kept])

    def square(self, of_first: Floats, of_second: Floats) -> Floats:
        """The values as a matrix, with the row's bot's value against the column's."""
        square = np.zeros((self.bots, self.bots))
        square[self.first, self.second] = of_first
        square[self.second, self.first] = of_second
        return square

    def laplacian(self, weights: Floats) -> Floats:
        laplacian = self.square(-weights, -weights)
        np.fill_diagonal(laplacian, self.by_bot(weights, weights))
        return laplacian


def total_pairs(bots: int, groups: Sequence[Matches]) -> PairTotals:
    keys: Integers = np.zeros(0, np.int64)
    sums = np.zeros((4, 0))
    waiting: list[tuple[Integers, Floats]] = []
    for group in groups:
        parts = 1 + group.bot.size * (group.bot.shape[1] - 1) // (2 * SEATS_AT_ONCE)
        step = 1 + len(group.deal) // parts
        for start in range(0, len(group.deal), step):
            part = group.rows(slice(start, start + step))
            pairs, points = _add_by_key(bots, *_meetings(bots, part))
            waiting.append((pairs, np.concatenate([points, group.weight * points])))
            if sum(len(pairs) for pairs, _ in waiting) > max(len(keys), SEATS_AT_ONCE):
                keys, sums = _merged(bots, [(keys, sums), *waiting])
                waiting = []
    keys, sums = _merged(bots, [(keys, sums), *waiting])
    first, second = (side.astype(np.int32) for side in np.divmod(keys, max(bots, 1)))
    return PairTotals(bots, first, second, sums[:2], sums[2:])


def _meetings(bots: int, group: Matches) -> tuple[Integers, Floats]:
    """For each two seats of each match, a key for their bots, and the points of both."""
    bot = group.bot.astype(np.int64)
    keys, points = [np.zeros(0, np.int64)], [np.zeros((2, 0))]
    for first, second, score in group.pairs():
        ours, theirs = bot[:, first], bot[:, second]
        keys.append((np.minimum(ours, theirs) * bots + np.maximum(ours, theirs)).ravel())
        lower_score = np.where(ours < theirs, score, 1 - score)
        both = np.stack([lower_score, 1 - lower_score])
        if group.times is not None:
            both *= group.times[:, None]
        points.append(both.reshape(2, -1))
    return np.concatenate(keys), np.concatenate(points, axis=1)


def _merged(bots: int, parts: Sequence[tuple[Integers, Floats]]) -> tuple[Integers, Floats]:
    keys = np.concatenate([keys for keys, _ in parts])
    rows = (np.concatenate([sums[row] for _, sums in parts]) for row in range(4))
    return _add_by_key(bots, keys, rows)


def _add_by_key(bots: int, keys: Integers, rows: Iterable[Floats]) -> tuple[Integers, Floats]:
    if bots**2 <= 4 * SEATS_AT_ONCE:
        # Counting into every cell is far quicker than sorting.
        distinct = np.flatnonzero(np.bincount(keys))
        return distinct, np.stack([np.bincount(keys, row)[distinct] for row in rows], dtype=float)
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.stack([np.bincount(places, row) for row in rows], dtype=float)
