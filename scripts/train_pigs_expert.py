"""Trains the network of the Pigs `expert` by self-play, from random weights.

OMP_NUM_THREADS=1 python scripts/train_pigs_expert.py
"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

# A script's path starts with its own folder, and testbed is not installed.
sys.path.insert(0, str(Path(__file__).parents[1]))

from testbed.pigs_training import new_network, train

from arena_bots.builtin.three_little_pigs.network import WEIGHTS_FILE, Network


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the Pigs expert's network by self-play.")
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    parser.add_argument(
        "--resume", type=int, default=0, metavar="N", help="go on from --out, after N generations"
    )
    arguments = parser.parse_args()
    first = Network.load(arguments.out) if arguments.resume else new_network(arguments.seed)
    run = train(first, arguments.generations, arguments.seed, arguments.resume)
    for done, (network, error) in enumerate(run, arguments.resume + 1):
        halved: dict[str, Any] = {k: w.astype(np.float16) for k, w in network._asdict().items()}
        np.savez_compressed(arguments.out, **halved)
        print(f"generation {done}: error {error:.4f}, {time.process_time():.0f} s", flush=True)


if __name__ == "__main__":
    main()
