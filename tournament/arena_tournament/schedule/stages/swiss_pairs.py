"""Pairs a Swiss round at tables of two, by a maximum-weight matching."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from random import Random
from typing import NamedTuple

#: A bot is first offered only the opponents so near to it, or to the one that it should get.
_REACH = 24
#: Each rule's step outweighs all that the rules after it can add up to, for 10,000 bots.
_SECOND_BYE, _REMATCH, _SCORE_GAP, _ORDER = 2**104, 2**88, 2**58, 2**16


class Entrant(NamedTuple):
    score: int
    byes: int
    #: The places of its opponents so far, once for each meeting.
    met: tuple[int, ...]


@lru_cache(256)
def swiss_pairs(entrants: tuple[Entrant, ...], reach: int = _REACH) -> list[tuple[int, ...]]:
    """Pairs the entrants, which are in the order of their scores and seeds, by their places.

    It avoids, in this order: a second bye, a rematch, and unequal scores. Among equal scores the
    upper half meets the lower, in order. A single place is a bye.
    """
    bots = len(entrants)
    while True:
        pairs = _matching(entrants, reach)
        is_clean = not any(second in entrants[first].met for first, second in pairs)
        if reach >= bots or (is_clean and 2 * len(pairs) >= bots):
            ordered = sorted(pairs, key=lambda pair: (pair[1] == bots, pair))
            return [tuple(place for place in pair if place < bots) for pair in ordered]
        reach *= 4


def _matching(entrants: Sequence[Entrant], reach: int) -> list[tuple[int, int]]:
    # Imported here to keep it out of the leagues that have no use for it.
    import rustworkx

    # A little chance leaves one best matching, so the library's own order never decides.
    chance = Random(0).random
    costs = [
        (first, second, cost + int(chance() * _ORDER))
        for first, second, cost in _costs(entrants, reach)
    ]
    most = 1 + max((cost for _, _, cost in costs), default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(entrants) + len(entrants) % 2))
    graph.add_edges_from([(first, second, most - cost) for first, second, cost in costs])
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(min(pair), max(pair)) for pair in found]


def _costs(entrants: Sequence[Entrant], reach: int) -> Iterator[tuple[int, int, int]]:
    """Yields the pairs that may be made, and what each costs. The place after the last is a bye."""
    bots = len(entrants)
    sizes = {score: len(list(same)) for score, same in groupby(one.score for one in entrants)}
    for first, one in enumerate(entrants):
        half = sizes[one.score] // 2
        near = range(first + 1, min(bots, first + 1 + reach))
        across = range(max(near.stop, first + half - reach), min(bots, first + half + reach))
        for second in (*near, *across):
            gap = one.score - entrants[second].score
            astray = second - first - (0 if gap else half)
            rematches = one.met.count(second)
            yield first, second, rematches * _REMATCH + gap**2 * _SCORE_GAP + astray**2 * _ORDER
        if bots % 2:
            gap = one.score - entrants[-1].score
            order = (bots - first) ** 2 * _ORDER
            yield first, bots, one.byes * _SECOND_BYE + gap**2 * _SCORE_GAP + order
