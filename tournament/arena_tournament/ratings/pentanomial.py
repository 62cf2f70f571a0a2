"""The ratings of two bots, from the counts of their pairs of matches."""

from collections.abc import Sequence

import numpy as np

from arena_tournament.ratings.elo import Ratings, rate_matches
from arena_tournament.ratings.matches import Matches

#: For each of the five counts, the first bot's ranks in such a pair, where the second's is 2.
_RANKS = np.array([(3, 3), (3, 2), (3, 1), (2, 1), (1, 1)])


def rate_pairs(pentanomial: Sequence[int]) -> Ratings:
    """Rates bot 0 against bot 1, which is held at 0, with each pair of matches as one deal."""
    ours = _RANKS.repeat(pentanomial, axis=0).ravel()
    ranks = np.column_stack([ours, np.full_like(ours, 2)])
    matches = Matches(np.tile([0, 1], (len(ours), 1)), ranks, np.arange(len(ours)) // 2)
    return rate_matches("AB", [matches], anchor=("B", 0))
