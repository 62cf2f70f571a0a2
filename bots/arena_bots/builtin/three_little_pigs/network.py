"""A small neural network that judges a position between turns.

Every seat's row goes through the same weights, and the seats meet in one average, so one network
serves all table sizes. scripts/train_pigs_expert.py makes the weights.
"""

from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from arena_bots.builtin.three_little_pigs.dice import Floats

WEIGHTS_FILE: Final = Path(__file__).with_name("weights.npz")

#: A seat's two prospects: its share of first place, and the share of the others that it beats.
WIN: Final = 0
PLACE: Final = 1


class Activations(NamedTuple):
    """The outputs of the network's layers, each indexed by position, seat and unit."""

    first: Floats
    second: Floats
    prospects: Floats


class Network(NamedTuple):
    first: Floats
    first_bias: Floats
    second: Floats
    pooled: Floats
    second_bias: Floats
    output: Floats
    #: Straight from the features to the output.
    shortcut: Floats

    @classmethod
    def load(cls, path: Path = WEIGHTS_FILE) -> "Network":
        with np.load(path) as saved:
            return cls(*(saved[name].astype(np.float32) for name in cls._fields))

    def run(self, features: Floats) -> Activations:
        # One small product for each position: BLAS would share a large one among threads, which
        # is many times slower on a busy machine.
        first = np.maximum(features @ self.first + self.first_bias, 0)
        shared = first.mean(axis=1, keepdims=True) @ self.pooled + self.second_bias
        second = np.maximum(first @ self.second + shared, 0)
        logits = second @ self.output + features @ self.shortcut
        odds = np.exp(np.clip(logits - logits.mean(axis=1, keepdims=True), -30, 30))
        prospects = odds / (1 + odds)
        prospects[:, :, WIN] = odds[:, :, WIN] / odds[:, :, WIN].sum(axis=1, keepdims=True)
        return Activations(first, second, prospects)
