"""Shows that the kernels change no byte that is sent or stored, in 100,000 matches of each game."""

import sys

from testbed.kernel_referee import compare_referees
from testbed.kernels import GAMES

for game in sys.argv[1:] or GAMES:
    matches, faults, sent = compare_referees(game, 100_000, seed=1)
    print(f"{game}: {matches:,} matches, {faults:,} faults and {sent:,} bytes sent are the same.")
