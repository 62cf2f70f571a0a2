"""Reads the network's scores: how likely each choice is, and each guess at the hidden cards."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena_bots.builtin.hanamikoji.choices import SLOT_COUNT, TERMS, Array
from arena_bots.builtin.hanamikoji.network import features, forward, seen_measures
from arena_bots.builtin.hanamikoji.rounds import Rounds

WEIGHTS = Path(__file__).with_name("weights.npz")
#: The scores after the choices' slots weigh the `hidden_features`.
SCORE_COUNT = SLOT_COUNT + 6


class Model(NamedTuple):
    layers: list[Array]
    #: By markers, the expected result (-1 to 1) of the side that starts a round with them.
    prospects: Array

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Model:
        with np.load(path) as arrays:
            *layers, prospects = (arrays[name].astype(np.float32) for name in arrays.files)
        return cls(layers, prospects)

    def save(self, path: Path) -> None:
        arrays = (array.astype(np.float16) for array in (*self.layers, self.prospects))
        with path.open("wb") as file:
            np.savez_compressed(file, *arrays)


class Policy:
    """The network's chances for every option of some rounds, in the order of `Rounds.options`."""

    def __init__(self, model: Model, rounds: Rounds, trace: list[Array] | None = None) -> None:
        self.columns, self.options = rounds.options()
        self.starts = np.searchsorted(self.columns, np.arange(rounds.size))
        self.inputs = features(seen_measures(rounds), rounds.size)
        self.scores = forward(model.layers, self.inputs, trace)
        self.scores[0] = 0
        self.places = TERMS.take(self.options, 2) * np.intp(rounds.size) + self.columns
        self.outcomes = self.scores.take(self.places).sum(1)
        # An offer is as good as its worst outcome, since the opponent picks.
        logits = self.outcomes.min(0)
        logits -= np.maximum.reduceat(logits, self.starts)[self.columns]
        self.log_chances: Array = logits - np.log(self.totals(np.exp(logits)))
        self.chances: Array = np.exp(self.log_chances)

    def totals(self, values: Array) -> Array:
        """For each option, the sum over all the options of its column."""
        totals: Array = np.add.reduceat(values, self.starts)[self.columns]
        return totals

    def sample(self, luck: Array) -> Array:
        """The place of one option for each column, given a number from 0 to 1 for each."""
        running = np.concatenate([[0], self.chances.cumsum(dtype=np.float64)])
        ends = np.append(self.starts[1:], len(self.options))
        low, high = running[self.starts], running[ends]
        after = np.searchsorted(running, low + luck * (high - low), "right")
        places: Array = np.minimum(after, ends) - 1
        return places


def open_choices(rounds: Rounds) -> tuple[Array, Array]:
    """A legal choice for each column, and the columns that have more than that one."""
    if rounds.step < 12 and not rounds.answering:
        # Until a side's last turn, even a hand of equal cards has two actions to choose from.
        return np.zeros(rounds.size, np.intp), np.arange(rounds.size)
    columns, options = rounds.options()
    counts = np.bincount(columns)
    return options[counts.cumsum() - 1], np.flatnonzero(counts > 1)


def hidden_features(rounds: Rounds) -> Array:
    """The features of the opponent's cards.

    Weighed by the last scores, they give a guess's log-likelihood.
    """
    them = 1 - rounds.side
    return features(
        [
            (rounds.secrets[them], (1,)),
            (rounds.discards[them], (1, 2)),
            (rounds.hands[them], (1, 2, 3)),
        ],
        rounds.size,
    )
