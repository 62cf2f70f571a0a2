"""A pool of too many bots for square matrices, such as the players of a chess site.

The strengths are those that a small pool would find. The variances are sampled.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse  # type: ignore[import-untyped]
from scipy.sparse import csgraph, linalg  # type: ignore[import-untyped]

from arena_tournament.ratings.fit import fit_pool
from arena_tournament.ratings.links import Flags, mark_bounds
from arena_tournament.ratings.matches import Floats, Integers, Matches, PairTotals
from arena_tournament.ratings.pool import Variance
from arena_tournament.ratings.scatter import repeated_deals, residuals_by_deal

_SAMPLES = 64
_TOLERANCE = 1e-3


class LargePool:
    def __init__(self, pairs: PairTotals) -> None:
        self._took_points = _square(pairs, *(pairs.points > 0))
        self._took_points.eliminate_zeros()
        self._last_chains: tuple[int, Flags, Flags] | None = None
        count, group = csgraph.connected_components(self._took_points, connection="strong")
        self._group = group
        winners, losers = (group[bots] for bots in self._took_points.nonzero())
        above, below = (
            (np.bincount(side[winners != losers], minlength=count) == 0)[group]
            for side in (losers, winners)
        )
        majority = (2 * np.bincount(group) > pairs.bots)[group]
        if majority.any():
            reaching, reached = self._chains(int(majority.argmax()))
            above, below = above | reaching, below | reached
        self.bounds = mark_bounds(majority, above, below)

    def fit(self, pairs: PairTotals, groups: Sequence[Matches], prior: float) -> None:
        fit = fit_pool(pairs, prior, lambda *known: _Curvature(*known[:2]).solve(known[2]))
        self.strength = fit.strength
        curvature = _Curvature(pairs, fit.information)
        # A near sweep is taken to move its own bot alone, since each opponent has many others.
        own = fit.near_sweep_scatter * fit.first_share
        widening = pairs.by_bot(own, fit.near_sweep_scatter - own)
        self._shifts = fit.near_sweep * np.sqrt(widening) / curvature.diagonal
        prior_scatter = fit.prior_scatter
        del fit, own
        self._sample(pairs, groups, prior_scatter, curvature)

    def centre_on(self, bots: Integers) -> None:
        self.strength -= self.strength[bots].mean()
        self._moves -= self._moves[bots].mean(axis=0)

    def variance(self, first: int, second: int | None) -> Variance:
        moves, shifts = self._moves[first], self._shifts[first : first + 1]
        if second is not None:
            moves = moves - self._moves[second]
            shifts = np.array([self._shifts[first], -self._shifts[second]]) * (first != second)
        return Variance(float(moves @ moves) / _SAMPLES, float(shifts @ shifts), shifts)

    def is_limited(self, first: int, second: int) -> tuple[bool, bool]:
        if self._group[first] == self._group[second]:
            return True, True
        reaching, reached = self._chains(second)
        return reaching[first], reached[first]

    def _sample(
        self,
        pairs: PairTotals,
        groups: Sequence[Matches],
        prior_scatter: Floats,
        curvature: "_Curvature",
    ) -> None:
        """Finds how far the strengths move when each deal's residuals get a random sign."""
        by_deal = sparse.vstack(
            [
                _sparse(totals, deal - deal[0], bot, (np.ptp(deal) + 1, pairs.bots))
                for deal, bot, totals in residuals_by_deal(groups, self.strength)
            ],
            format="csr",
        )
        self.deals: Integers = np.bincount(by_deal.indices, minlength=pairs.bots)
        self.deals += repeated_deals(groups, pairs.bots)
        self._moves = np.empty((pairs.bots, _SAMPLES), np.float32)
        scores = np.empty_like(self._moves)
        rng, prior_deviation = np.random.default_rng(0), np.sqrt(prior_scatter)
        for sample in range(_SAMPLES):
            virtual = prior_deviation * rng.choice((-1.0, 1.0), len(prior_deviation))
            score = rng.choice((-1.0, 1.0), by_deal.shape[0]) @ by_deal
            score += pairs.by_bot(virtual, -virtual)
            scores[:, sample], self._moves[:, sample] = score, curvature.solve(score)
        # A bot moves mostly with its own score, whose variance is known exactly. Scaling that part
        # to it takes most of the luck out of so few samples.
        exact = pairs.by_bot(prior_scatter, prior_scatter)
        exact += np.bincount(by_deal.indices, by_deal.data**2, pairs.bots)
        sampled = np.maximum(np.einsum("ij,ij->i", scores, scores), 1e-30)
        slope = np.einsum("ij,ij->i", scores, self._moves) / sampled
        scores *= (slope * (np.sqrt(exact * _SAMPLES / sampled) - 1))[:, None]
        self._moves += scores

    def _chains(self, bot: int) -> tuple[Flags, Flags]:
        """Who took points from this bot, and from whom it did, if only through others."""
        if not self._last_chains or self._last_chains[0] != bot:
            flags = np.zeros((2, self._took_points.shape[0]), bool)
            for row, graph in zip(flags, (self._took_points.T, self._took_points), strict=True):
                row[csgraph.breadth_first_order(graph, bot, return_predecessors=False)] = True
            self._last_chains = (bot, flags[0], flags[1])
        return self._last_chains[1:]


class _Curvature:
    def __init__(self, pairs: PairTotals, information: Floats) -> None:
        self.diagonal = pairs.by_bot(information, information)
        links = _square(pairs, information, information)
        self._laplacian = sparse.diags_array(self.diagonal, format="csr") - links

    def solve(self, scores: Floats) -> Floats:
        guide = sparse.diags_array(1 / self.diagonal)
        moves: Floats = linalg.cg(
            self._laplacian, scores - scores.mean(), rtol=_TOLERANCE, M=guide
        )[0]
        moves -= moves.mean()
        return moves


def _square(pairs: PairTotals, of_first: Any, of_second: Any) -> Any:
    shape = pairs.bots, pairs.bots
    upper = _sparse(of_first, pairs.first, pairs.second, shape)
    return upper + _sparse(of_second, pairs.second, pairs.first, shape)


def _sparse(values: Any, rows: Integers, columns: Integers, shape: tuple[int, int]) -> Any:
    # SciPy keeps the type of the indices that it is given.
    return sparse.csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)
