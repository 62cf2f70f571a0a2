"""A small network that treats the seven geishas alike, and what it is shown of a round."""

from collections.abc import Iterable, Sequence

import numpy as np

from arena_bots.builtin.hanamikoji import choices
from arena_bots.builtin.hanamikoji.choices import Array
from arena_bots.builtin.hanamikoji.rounds import COPIES, Rounds
from arena_games.hanamikoji import GEISHAS

#: A number for each geisha and column, and the levels with which it is compared.
Measure = tuple[Array | int, Iterable[int]]


def seen_measures(rounds: Rounds) -> list[Measure]:
    """The measures that the network is shown: only what the choosing side knows."""
    us, them = rounds.side, 1 - rounds.side
    hand, unseen = rounds.hands[us], rounds.unseen()
    offered = choices.SPENT.take(rounds.offer, 1)
    second_pair = choices.SECOND_PAIR.take(rounds.offer, 1)
    marker = rounds.markers * (1 - 2 * us)
    # In half cards: the marker settles a tie.
    lead = 2 * (rounds.placed[us] + rounds.secrets[us] - rounds.placed[them]) + marker
    return [
        (COPIES, (2, 3, 4, 5)),
        (marker, (0, 1)),
        (lead, range(-3, 5)),
        (lead - 2 * (unseen + offered), (-1, 0, 1)),
        (lead + 2 * (unseen + offered + hand), (0, 1, 2)),
        (lead + 2 * (hand - unseen), (0, 1)),
        (hand, (1, 2, 3, 4)),
        (unseen, (1, 2, 3, 4)),
        (rounds.secrets[us], (1,)),
        (rounds.discards[us], (1, 2)),
        (rounds.placed[them], (1, 2)),
        (rounds.shown[us], (1, 2)),
        (rounds.shown[them], (1, 2)),
        (offered - second_pair, (1, 2)),
        (second_pair, (1, 2)),
        *((unused, (1,)) for side in (us, them) for unused in rounds.unused[side]),
        (rounds.is_last, (1,)),
        (us, (1,)),
        (rounds.answering, (1,)),
    ]


def features(measures: Sequence[Measure], size: int) -> Array:
    """Whether each measure reaches each of its levels, indexed [feature, geisha, column]."""
    values = np.empty((len(measures), len(GEISHAS), size), np.int8)
    rows, levels = [], []
    for row, (value, its_levels) in enumerate(measures):
        values[row] = value
        for level in its_levels:
            rows.append(row)
            levels.append(level)
    reached: Array = values[rows] >= np.array(levels, np.int8)[:, None, None]
    return reached.astype(np.float32)


def each_geisha(matrix: Array, values: Array) -> Array:
    product: Array = matrix @ values.reshape(len(values), -1)
    return product.reshape(len(matrix), len(GEISHAS), -1)


def forward(layers: Sequence[Array], inputs: Array, trace: list[Array] | None = None) -> Array:
    """The network's scores [slot, geisha, column]. `trace` collects what training needs to go back.

    Between the first and last layers come blocks of three. Each sums up all the geishas, and
    adds to every geisha a term from that summary and from her own values.
    """
    hidden = each_geisha(layers[0], inputs)
    np.maximum(hidden, 0, out=hidden)
    for first in range(1, len(layers) - 1, 3):
        gather, spread, own = layers[first : first + 3]
        total = hidden.sum(1)
        summary = np.maximum(gather @ total, 0)
        term = each_geisha(own, hidden)
        term += (spread @ summary)[:, None]
        np.maximum(term, 0, out=term)
        if trace is not None:
            trace += [hidden, total, summary, term > 0]
        term += hidden
        hidden = term
    if trace is not None:
        trace.append(hidden)
    return each_geisha(layers[-1], hidden)
