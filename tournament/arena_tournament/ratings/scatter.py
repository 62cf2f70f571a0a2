"""How far the results stray from the fit, deal by deal.

The pairs of one match, and the matches of one deal, are not independent. So residuals are added up
within each deal before they are squared.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena_tournament.ratings.fit import expected_score
from arena_tournament.ratings.matches import SEATS_AT_ONCE, Floats, Integers, Matches

_PRODUCTS_AT_ONCE = 2**20


class Scatter(NamedTuple):
    #: For each two bots, the sum over deals of the product of their residuals.
    products: Floats
    #: For each bot, the number of deals that it played.
    deals: Integers


def measure_scatter(groups: Sequence[Matches], strength: Floats) -> Scatter:
    bots = len(strength)
    products, deals = np.zeros(bots * bots), repeated_deals(groups, bots)
    for deal, bot, totals in residuals_by_deal(groups, strength):
        deals += np.bincount(bot, minlength=bots)
        _, starts, sizes = np.unique(deal, return_index=True, return_counts=True)
        for size in np.unique(sizes):
            rows = starts[sizes == size, None] + np.arange(size)
            for some in np.array_split(rows, 1 + rows.size * size // _PRODUCTS_AT_ONCE):
                cells = bot[some][:, :, None] * bots + bot[some][:, None, :]
                values = totals[some][:, :, None] * totals[some][:, None, :]
                np.add.at(products, cells.ravel(), values.ravel())
    return Scatter(products.reshape(bots, bots), deals)


def repeated_deals(groups: Sequence[Matches], bots: int) -> Integers:
    """Counts for each bot the deals that have no rows of their own, as another stands for them."""
    deals = np.zeros(bots, np.int64)
    for group in groups:
        if group.times is not None:
            _, firsts = np.unique(group.deal, return_index=True)
            np.add.at(deals, group.bot[firsts], group.times[firsts, None] - 1)
    return deals


def residuals_by_deal(
    groups: Sequence[Matches], strength: Floats
) -> Iterator[tuple[Integers, Integers, Floats]]:
    """Yields, for some deals at a time: each deal from 0, a bot in it, and its summed residuals."""
    bots = len(strength)
    distinct, numbers = np.unique(np.concatenate([g.deal for g in groups]), return_inverse=True)
    numbers_by_group = np.split(numbers, np.cumsum([len(g.deal) for g in groups])[:-1])
    parts = 1 + sum(group.bot.size for group in groups) // SEATS_AT_ONCE
    deals_a_part = 1 + len(distinct) // parts
    for first in range(0, len(distinct), deals_a_part):
        part = [
            group.numbered(group.bot, number).rows(rows)
            for group, number in zip(groups, numbers_by_group, strict=True)
            for rows in [np.flatnonzero((first <= number) & (number < first + deals_a_part))]
        ]
        keys, places = np.unique(
            np.concatenate([(g.deal[:, None] * bots + g.bot).ravel() for g in part]),
            return_inverse=True,
        )
        totals = np.bincount(places, np.concatenate([_residuals(g, strength) for g in part]))
        deal, bot = np.divmod(keys, bots)
        yield deal, bot, np.asarray(totals, float)


def _residuals(group: Matches, strength: Floats) -> Floats:
    """For each seat of each match, its score less the expected score."""
    seated = strength[group.bot]
    residuals = np.zeros(seated.shape)
    for first, second, score in group.pairs():
        surprise = score - expected_score(seated[:, first] - seated[:, second])
        residuals[:, first] += surprise
        residuals[:, second] -= surprise
    if group.times is not None:
        # They are only ever used squared.
        residuals *= np.sqrt(group.times)[:, None]
    return group.weight * residuals.ravel()
