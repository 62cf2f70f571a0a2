"""How often the sequential test of `tournament compare` errs, and how long it runs.

python -m benchmarks.error_rates [--runs N]
"""

import argparse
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
TESTS = {
    "defaults": Hypotheses(),
    "`--elo0 -20 --elo1 0`": Hypotheses(-20, 0),
    "`--elo1 100`": Hypotheses(0, 100),
    "`--alpha 0.01 --beta 0.2`": Hypotheses(alpha=0.01, beta=0.2),
    "`--model normalized`": Hypotheses(model="normalized"),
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    print("| Test | Results | Passes at `elo0` | Fails at `elo1` |\n|---|---|--:|--:|")
    for number, (name, test) in enumerate(TESTS.items()):
        for shape_name, shape in SHAPES.items():
            null, gain = (
                run_tests(test, with_gain(shape, elo, test.model), runs, 2 * number + side)
                for side, elo in enumerate((test.elo0, test.elo1))
            )
            rates = f"{null.passed:.1%} | {1 - gain.passed:.1%}"
            print(f"| {name} | {shape_name} | {rates} |", flush=True)


if __name__ == "__main__":
    main()
