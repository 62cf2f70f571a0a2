"""Gives a knockout's seeds their positions, with the bots of one group as far apart as can be.

A seed moves only within its band: the positions that the bracket treats alike, such as the fifth
to the eighth. So the top seeds still get the byes, and still meet last.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from random import Random

from arena_tournament.schedule.stages.bracket import Bracket

#: Out of a dead end, so many swaps that gain nothing are made, and so many times at most.
_LEVEL_SWAPS_AT_ONCE, _MOST_TRIES = 8, 200


@lru_cache(64)
def groups_apart(groups: tuple[int, ...], bracket: Bracket) -> list[int]:
    """Takes the group of each seed, and returns the seed that holds each position. Both from 0."""
    draw = _Draw(groups, bracket)
    draw.separate()
    draw.restore_order()
    return draw.seeds


def bands(bracket: Bracket, bots: int) -> list[range]:
    edges = {0, 1, bots}
    for heats in bracket:
        byes = sum(len(heat.positions) == 1 for heat in heats)
        edges |= {byes, len(heats)}
    return [range(start, stop) for start, stop in pairwise(sorted(edges))]


def paths(bracket: Bracket, bots: int) -> list[list[int]]:
    """Gives for each position its tie in each round, if its bot keeps going on."""
    found: list[list[int]] = [[] for _ in range(bots)]
    held = list(range(bots))
    for heats in bracket:
        heat_of = {position: n for n, heat in enumerate(heats) for position in heat.positions}
        for start, position in enumerate(held):
            positions, advancing = heats[heat_of[position]]
            found[start].append(heat_of[position])
            held[start] = positions[min(positions.index(position), advancing - 1)]
    return found


class _Draw:
    def __init__(self, groups: Sequence[int], bracket: Bracket) -> None:
        bots = len(groups)
        self.seeds, self._groups = list(range(bots)), groups
        self._paths, self._bands = paths(bracket, bots), bands(bracket, bots)
        # One meeting outweighs all those of later rounds.
        self._weights = [bots ** (2 * left) for left in reversed(range(len(bracket)))]
        #: By round, tie and group.
        self._counts = Counter(
            (round, heat, group)
            for group, path in zip(groups, self._paths, strict=True)
            for round, heat in enumerate(path)
        )
        sizes = Counter(groups)
        #: By group and round, the most of its bots that one tie has if they are spread evenly.
        self._even = {g: [-(-size // len(heats)) for heats in bracket] for g, size in sizes.items()}

    def separate(self) -> None:
        chance = Random(0).random
        for _ in range(_MOST_TRIES):
            while sum(map(self._improve, self._crowded())):
                pass
            if not (crowded := self._crowded()):
                return
            # Each swap passes the trouble on to another group, which may have an easier way out.
            for _ in range(_LEVEL_SWAPS_AT_ONCE):
                position = crowded[int(chance() * len(crowded))]
                level = [o for o in self._band_mates(position) if not self._change(position, o)]
                if level := [o for o in level if self._group(o) != self._group(position)]:
                    other = level[int(chance() * len(level))]
                    self._swap(position, other)
                    crowded += (other, int(chance() * len(self.seeds)))

    def restore_order(self) -> None:
        """Puts the better of two seeds first, wherever that brings no group together sooner."""
        changed = True
        while changed:
            changed = False
            for position in range(len(self.seeds)):
                for other in self._band_mates(position):
                    is_inverted = position < other and self.seeds[position] > self.seeds[other]
                    if is_inverted and self._change(position, other) <= 0:
                        self._swap(position, other)
                        changed = True

    def _crowded(self) -> list[int]:
        """Lists the positions that would meet more of their group than need be, lowest first."""
        return [
            position
            for position in reversed(range(len(self.seeds)))
            for group in [self._group(position)]
            if any(
                self._counts[round, heat, group] > self._even[group][round]
                for round, heat in enumerate(self._paths[position])
            )
        ]

    def _improve(self, position: int) -> bool:
        for other in self._band_mates(position):
            if self._change(position, other) < 0:
                self._swap(position, other)
                return True
        return False

    def _band_mates(self, position: int) -> Iterator[int]:
        """Yields the other positions of its band, nearest first."""
        band = self._bands[bisect_right(self._bands, position, key=lambda band: band.start) - 1]
        for distance in range(1, len(band)):
            yield from (p for p in (position - distance, position + distance) if p in band)

    def _group(self, position: int) -> int:
        return self._groups[self.seeds[position]]

    def _change(self, first: int, second: int) -> int:
        """Gives what a swap would add to the weighted number of meetings within groups."""
        ours, theirs, counts, change = self._group(first), self._group(second), self._counts, 0
        if ours != theirs:
            for round, here in enumerate(self._paths[first]):
                if (there := self._paths[second][round]) != here:
                    gained = counts[round, there, ours] + counts[round, here, theirs]
                    lost = counts[round, here, ours] + counts[round, there, theirs] - 2
                    change += (gained - lost) * self._weights[round]
        return change

    def _swap(self, first: int, second: int) -> None:
        for old, new in ((first, second), (second, first)):
            group = self._group(old)
            self._counts.subtract((r, heat, group) for r, heat in enumerate(self._paths[old]))
            self._counts.update((r, heat, group) for r, heat in enumerate(self._paths[new]))
        self.seeds[first], self.seeds[second] = self.seeds[second], self.seeds[first]
