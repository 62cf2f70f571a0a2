"""Writes a large results folder of made-up matches, for measuring what reads one.

python -m benchmarks.large_store DIR [--matches N] [--bots N] [--game G] [--players N]
"""

import argparse
from pathlib import Path

from testbed.large_store import write_large_store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--matches", type=int, default=1_000_000)
    parser.add_argument("--bots", type=int, default=100)
    parser.add_argument("--game", default="hanamikoji")
    parser.add_argument("--players", type=int, default=2)
    write_large_store(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
