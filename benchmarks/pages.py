"""Measures each page of `tournament web` on a large league, once its ratings are computed.

python -m benchmarks.pages [--matches N] [--bots N] [--game G] [--players N] [--folder DIR]

Exits with 1 if a page is over the limit.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from testbed.large_store import write_large_store
from testbed.pages import LIMIT, add_faults, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000)
    parser.add_argument("--bots", type=int, default=100)
    parser.add_argument("--game", default="hanamikoji")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--folder", type=Path, help="measure these results, not made-up ones")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = asked.folder or Path(scratch)
        if not asked.folder:
            write_large_store(folder, asked.matches, asked.bots, asked.game, asked.players)
            add_faults(folder)
        if not measure(folder):
            sys.exit(f"A page took more than {LIMIT * 1000:.0f} ms.")


if __name__ == "__main__":
    main()
