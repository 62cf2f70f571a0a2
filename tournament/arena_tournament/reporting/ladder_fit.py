"""One fit of a ladder's board, in which every version is a player of its own."""

from dataclasses import dataclass, replace

import numpy as np

from arena_tournament.model.plan import BoardPlan
from arena_tournament.model.version import BotVersion
from arena_tournament.ratings.elo import Ratings, rate_matches
from arena_tournament.ratings.matches import Matches, RepeatedMatches
from arena_tournament.store.ladder_deals import LadderDeals
from arena_tournament.store.reader import Results

#: In virtual draws. A bot that is lucky meets stronger ones, which would stretch the scale.
LADDER_PRIOR = 5.0
#: Exact intervals take a time that grows with the cube of the number of versions.
_MOST_EXACT = 800


@dataclass(frozen=True)
class LadderFit:
    #: By the store's number, in the order in which `matches` and `ratings` number them: the
    #: board's entrants, and then the versions that play no more.
    versions: dict[int, BotVersion]
    matches: Matches
    #: The entrants have a mean of 1500, unless the board has an anchor.
    ratings: Ratings
    entrants: int

    @property
    def current_ratings(self) -> Ratings:
        """The ratings, with only the entrants ranked."""
        ranked = tuple(rating for rating in self.ratings.ranked if rating.bot < self.entrants)
        return replace(self.ratings, ranked=ranked)


def fit_ladder(results: Results, board: BoardPlan, deals: LadderDeals) -> LadderFit:
    """Brings the board's deals up to date, and fits them."""
    deals.follow(results)
    versions = results.ladder_versions(board)
    current = [version.name for version in board.entrants]
    anchor = board.anchor if board.anchor and board.anchor[0] in current else None
    return fit_deals(deals, versions, len(current), anchor)


def fit_deals(
    deals: LadderDeals,
    versions: dict[int, BotVersion],
    current: int = 0,
    anchor: tuple[str, float] | None = None,
) -> LadderFit:
    """Fits the deals of these versions, of which the first are the `current` ones."""
    numbers = np.zeros(max(versions, default=0) + 1, np.int32)
    numbers[list(versions)] = np.arange(len(versions))
    count, matches_each, players = deals.version.shape
    matches = RepeatedMatches(
        numbers[deals.version].reshape(-1, players),
        deals.rank.reshape(-1, players),
        np.arange(count).repeat(matches_each),
        deals.times.repeat(matches_each),
    )
    names = [version.name for version in versions.values()]
    ratings = rate_matches(
        names, [matches], LADDER_PRIOR, anchor, current=current, most_exact=_MOST_EXACT
    )
    return LadderFit(versions, matches, ratings, current)
