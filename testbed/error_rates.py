"""Runs the sequential test of `tournament compare` on simulated pairs of matches."""

import math
import random
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from arena_tournament.ratings.sequential import PAIRS_A_LOOK, Hypotheses, SequentialTest

#: How often two equal bots score 0, 1/2, 1, 3/2 and 2 in a pair of matches.
SHAPES = {
    "no draws": (0.25, 0, 0.5, 0, 0.25),
    "many draws": (0.04, 0.24, 0.44, 0.24, 0.04),
    "9 pairs of 10 split": (0.05, 0, 0.9, 0, 0.05),
}


class Runs(NamedTuple):
    #: The share that ended with "stronger".
    passed: float
    mean_matches: float
    #: Nine runs of ten took no more than this.
    long_matches: float


def run_tests(hypotheses: Hypotheses, shares: Sequence[float], runs: int, seed: int = 0) -> Runs:
    """Runs the test to its verdict on pairs drawn with these shares."""
    rng = random.Random(seed)
    tests = [SequentialTest(hypotheses) for _ in range(runs)]
    for test in tests:
        while test.verdict == "undecided":
            for half_points in rng.choices(range(5), shares, k=PAIRS_A_LOOK):
                test.add(half_points)
    matches = [2 * test.pairs for test in tests]
    passed = statistics.fmean(test.verdict == "stronger" for test in tests)
    return Runs(passed, statistics.fmean(matches), statistics.quantiles(matches, n=10)[-1])


def with_gain(shape: Sequence[float], elo: float, model: str = "logistic") -> list[float]:
    """The shape, tilted exponentially until the first bot leads by exactly `elo`."""
    low, high = -10.0, 10.0
    while True:
        tilt = (low + high) / 2
        weights = [share * math.exp(tilt * points) for points, share in enumerate(shape)]
        shares = [weight / sum(weights) for weight in weights]
        if high - low < 1e-12:
            return shares
        low, high = (tilt, high) if gain_of(shares, model) < elo else (low, tilt)


def gain_of(shares: Sequence[float], model: str = "logistic") -> float:
    mean = sum(share * points / 4 for points, share in enumerate(shares))
    if model == "logistic":
        return 400 * math.log10(mean / (1 - mean))
    variance = sum(share * (points / 4 - mean) ** 2 for points, share in enumerate(shares))
    return (mean - 0.5) / math.sqrt(2 * variance) * 800 / math.log(10)
