"""Shows that the kernels play, write and search as the rules do, in 100,000 matches each."""

import sys

from testbed.kernels import GAMES, compare_with_rules

MATCHES = 100_000

for game in sys.argv[1:] or GAMES:
    turns = compare_with_rules(game, MATCHES, seed=1, searched_share=0.005)
    print(f"{game}: {MATCHES:,} matches and {turns:,} turns are the same.", flush=True)
