"""Prints how often the sequential test of `tournament compare` errs, and how long it runs.

python -m benchmarks.error_rates [--runs N]
"""

import argparse

from testbed.error_rates import SHAPES, run_tests, with_gain

from arena_tournament.ratings.sequential import Hypotheses

TESTS = {
    "defaults": Hypotheses(),
    "`--elo0 -20 --elo1 0`": Hypotheses(-20, 0),
    "`--elo1 100`": Hypotheses(0, 100),
    "`--alpha 0.01 --beta 0.2`": Hypotheses(alpha=0.01, beta=0.2),
    "`--model normalized`": Hypotheses(model="normalized"),
}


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
