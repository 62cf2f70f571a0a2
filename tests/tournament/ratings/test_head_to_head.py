"""Intervals of head-to-head scores."""

import numpy as np
import pytest

from arena_tournament.ratings import head_to_head
from arena_tournament.ratings.head_to_head import score_interval, score_intervals
from arena_tournament.ratings.matches import Matches

DUELS = 1500


def duels(lead, luck, deals, seed=0):
    """Many duels of paired deals. `luck` is how much a deal favours a seat or, below 0, a bot."""
    rng = np.random.default_rng(seed)
    swing = abs(luck) * rng.normal(size=(DUELS, deals, 1)) * [1, -1 if luck > 0 else 1]
    won = (lead + swing + rng.normal(size=(DUELS, deals, 2)) > 0).ravel()
    bot = np.arange(2 * DUELS).reshape(-1, 2).repeat(2 * deals, axis=0)
    matches = Matches(bot, np.column_stack([2 - won, 1 + won]), np.arange(len(bot)) // 2)
    return won.mean(), score_intervals(2 * DUELS, [matches])


@pytest.mark.parametrize("deals", [5, 60])
@pytest.mark.parametrize("luck", [0, 3, -3])
@pytest.mark.parametrize("lead", [0, 1.5])
def test_the_interval_holds_the_true_score_whatever_a_deal_shares(lead, luck, deals):
    truth, intervals = duels(lead, luck, deals)
    covered = np.mean((intervals.low <= truth) & (truth <= intervals.high))
    assert 0.93 < covered <= (0.98 if deals > 5 else 1)


def test_pairing_narrows_the_interval_where_it_cancels_luck():
    widths = [np.mean(i.high - i.low) for luck in (3, 0, -3) for _, i in [duels(0, luck, 60)]]
    assert widths[0] < 0.7 * widths[1] and widths[1] < 0.85 * widths[2]


def test_every_pair_at_larger_tables_agrees_with_its_own_scores(monkeypatch):
    monkeypatch.setattr(head_to_head, "_PAIRS_AT_ONCE", 50)
    rng = np.random.default_rng(1)
    groups = [
        Matches(
            np.array([rng.permutation(5)[:seats] for _ in range(40)]),
            rng.integers(1, 4, (40, seats)),
            rng.integers(0, 25, 40),
        )
        for seats in (2, 4)
    ]
    bots = np.arange(6)
    ends = score_intervals(6, groups).between(bots, bots)
    for ours, theirs in np.ndindex(6, 6):
        met = [
            (deal, (1 + np.sign(ranks[theirs] - ranks[ours])) / 2)
            for group in groups
            for bot, rank, deal in zip(*group, strict=True)
            for ranks in [dict(zip(bot, rank, strict=True))]
            if ours != theirs and {ours, theirs} <= ranks.keys()
        ]
        expected = score_interval(*np.array(met).T) if met else [np.nan] * 2
        assert ends[ours, theirs] == pytest.approx(expected, nan_ok=True)
