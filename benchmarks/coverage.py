"""Prints how often the 95% intervals cover the truth, in simulated leagues of known strengths.

python -m benchmarks.coverage [--leagues N]
"""

import argparse

from testbed.coverage import HARD, ORDINARY, measure_coverage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=2000)
    leagues = parser.parse_args().leagues
    print("| League | Ratings covered | Gaps covered |\n|---|--:|--:|")
    for scenario in ORDINARY + HARD:
        coverage = measure_coverage(scenario, leagues)
        print(f"| {scenario.name} | {coverage.ratings:.1%} | {coverage.gaps:.1%} |", flush=True)


if __name__ == "__main__":
    main()
