"""Prints how often, in %, the 95% intervals' lower and upper ends miss a simulated truth.

python -m benchmarks.coverage [--leagues N]
"""

import argparse

from testbed.coverage import HARD, ORDINARY, measure_coverage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=2000)
    leagues = parser.parse_args().leagues
    print("| League | Ratings | Gaps | The strongest | Within `error` |\n|---|--:|--:|--:|--:|")
    for scenario in ORDINARY + HARD:
        *misses, within_error = measure_coverage(scenario, leagues)
        cells = " | ".join(f"{100 * lower:.1f}, {100 * upper:.1f}" for lower, upper in misses)
        print(f"| {scenario.name} | {cells} | {within_error:.1%} |", flush=True)


if __name__ == "__main__":
    main()
