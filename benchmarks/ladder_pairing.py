"""Prints how the ladder's pairing compares with pairing at random, on 100 simulated bots."""

import argparse
import sys

from testbed.ladder_simulation import compare_with_random

#: Players at a table, and matches for each bot.
_CASES = ((2, 100), (2, 300))
_MOST_SHARE, _LEAST_COVERAGE = 0.7, 0.93


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ladders", type=int, default=60)
    ladders, is_met = parser.parse_args().ladders, True
    print("| Players | Matches a bot | Pairs misordered | Share of random's matches | Coverage |")
    print("|--:|--:|--:|--:|--:|")
    for players, matches in _CASES:
        found = compare_with_random(matches, ladders, players=players)
        figures = f"{found.misordered:.1%} | {found.share:.2f} | {found.coverage:.1%}"
        print(f"| {players} | {found.matches_each:,.0f} | {figures} |", flush=True)
        is_met &= found.coverage >= _LEAST_COVERAGE
        is_met &= found.share <= _MOST_SHARE
    if not is_met:
        sys.exit("The ladder's pairing misses its aims.")


if __name__ == "__main__":
    main()
