"""Checks that a ladder loses no upload however it is killed."""

import argparse

from testbed.upload_kills import soak_uploads

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uploads", type=int, default=200)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--sandbox", default="auto")
    parser.add_argument("--seed", type=int, default=0)
    print(soak_uploads(**vars(parser.parse_args())))
