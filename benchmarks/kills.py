"""Checks that a league loses nothing however it is killed: without Ray, and on it."""

import argparse

from testbed.kills import VICTIMS, soak
from testbed.store_kills import soak_store

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000, help="in all")
    parser.add_argument("--on-ray", type=int, default=3, help="of a driver, a worker and a node")
    parser.add_argument("--sandbox", default="auto", help="on Ray")
    parser.add_argument("--side-by-side", type=int, default=3, help="leagues, without Ray")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    on_ray = min(given.on_ray, given.kills)
    if given.kills > on_ray:
        print(soak_store(given.kills - on_ray, given.side_by_side, given.seed), flush=True)
    if on_ray:
        print(soak([VICTIMS[number % 3] for number in range(on_ray)], given.sandbox, given.seed))
