"""The shape of a knockout: which positions meet in each round, whoever comes to hold them.

Positions are numbered from 0, best first. The bots that go on from a tie take its best positions,
so those of the next round are again the first so many.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class Heat(NamedTuple):
    """The positions of one tie, best first. A single one is a bye."""

    positions: tuple[int, ...]
    advancing: int


Bracket = tuple[tuple[Heat, ...], ...]


def snake(items: Sequence[Item], count: int) -> list[list[Item]]:
    """Deals the items to so many lists, forth and back."""
    lists: list[list[Item]] = [[] for _ in range(count)]
    for place, item in enumerate(items):
        row, column = divmod(place, count)
        lists[count - 1 - column if row % 2 else column].append(item)
    return lists


@lru_cache(256)
def bracket(bots: int, players: int, advance: int | None = None) -> Bracket:
    """Lays out the rounds that leave `advance` bots, at least a table's worth, or one winner.

    Each round is in the order in which it is drawn, with a tie's feeders side by side.
    """
    half = players // 2
    sizes = [min(advance or players, bots)]
    while sizes[0] < bots:
        tables, byes = divmod(sizes[0], half)
        sizes.insert(0, min(bots, tables * players + byes))
    rounds = [_round(size, left, players) for size, left in pairwise(sizes)]
    if advance is None and bots > 1:
        rounds.append([Heat(tuple(range(sizes[-1])), 1)])
    for number in reversed(range(len(rounds) - 1)):
        order = [position for heat in rounds[number + 1] for position in heat.positions]
        rows = {position: row for row, position in enumerate(order)}
        rounds[number].sort(key=lambda heat: rows[heat.positions[0]])
    return tuple(map(tuple, rounds))


def _round(size: int, left: int, players: int) -> list[Heat]:
    half = players // 2
    tables = -(-(size - left) // (players - half))
    byes = left - tables * half
    heats = [Heat(tuple(positions), half) for positions in snake(range(byes, size), tables)]
    return [*(Heat((position,), 1) for position in range(byes)), *heats]
