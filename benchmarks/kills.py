"""Checks that a league loses nothing when its driver, workers and nodes are killed in turn."""

import argparse

from testbed.kills import VICTIMS, soak

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--sandbox", default="auto")
    arguments = parser.parse_args()
    print(soak([VICTIMS[number % 3] for number in range(arguments.kills)], arguments.sandbox))
