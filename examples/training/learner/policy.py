"""A small network for Hanamikoji, in numpy alone. Both training and the bot use it."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arena_bots.training import encoding_for

Floats = NDArray[np.float32]

ENCODING = encoding_for("hanamikoji")
WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
_KINDS = ("secret", "discard", "gift", "compete", "take")


def _traits(action_name: str) -> Floats:
    """An action's features, under its kind: how many cards of each geisha, and which are paired."""
    kind, cards = action_name.split()
    traits = np.zeros((len(_KINDS), 2, 7), np.float32)
    for geisha in range(7):
        traits[_KINDS.index(kind), :, geisha] = cards.count(str(geisha)), f"{geisha}" * 2 in cards
    return traits.ravel()


#: The network scores traits, not actions, so what it learns of one gift carries over to others.
TRAITS = np.array([_traits(name) for name in ENCODING.action_names])


class Layers(NamedTuple):
    """What the network works out for each observation."""

    first: Floats
    second: Floats
    #: A score for each trait, and last the reward that the seat can expect.
    output: Floats


class Policy(NamedTuple):
    first_weights: Floats
    first_bias: Floats
    second_weights: Floats
    second_bias: Floats
    output_weights: Floats
    output_bias: Floats

    @classmethod
    def untrained(cls, rng: np.random.Generator, width: int = 128) -> Self:
        inputs, outputs = len(ENCODING.high), TRAITS.shape[1] + 1
        return cls(
            rng.standard_normal((inputs, width), np.float32) * inputs**-0.5,
            np.zeros(width, np.float32),
            rng.standard_normal((width, width), np.float32) * width**-0.5,
            np.zeros(width, np.float32),
            np.zeros((width, outputs), np.float32),
            np.zeros(outputs, np.float32),
        )

    @classmethod
    def load(cls, path: Path = WEIGHTS_FILE) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def layers(self, observations: Floats) -> Layers:
        first = np.maximum(observations @ self.first_weights + self.first_bias, 0)
        second = np.maximum(first @ self.second_weights + self.second_bias, 0)
        return Layers(first, second, second @ self.output_weights + self.output_bias)

    def logits(self, observations: Floats, masks: NDArray[np.int8]) -> Floats:
        return np.where(masks, self.layers(observations).output[..., :-1] @ TRAITS.T, -np.inf)
