"""Seats a Swiss round at tables of three or more, where no matching gives the best answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product

from arena_tournament.schedule.stages.bracket import snake
from arena_tournament.schedule.stages.swiss_pairs import Entrant

#: A heat swaps bots with so many of the heats below it, and with all if it holds a rematch.
_NEAR_HEATS = 3
_MOST_STEPS_OF_SEARCH = 20_000
_REMATCH = 10**12

Heats = list[list[int]]


@lru_cache(256)
def swiss_heats(entrants: tuple[Entrant, ...], players: int) -> list[tuple[int, ...]]:
    """Seats the entrants, which are in the order of their scores and seeds, by their places.

    There are as few heats as can be, and their sizes differ by one at most.
    """
    count = -(-len(entrants) // players)
    heats = snake(range(len(entrants)), count) if count else []
    if any(one.met for one in entrants):
        sizes, places = sorted(map(len, heats), reverse=True), iter(range(len(entrants)))
        seating = _Seating(entrants)
        heats = seating.improved([[next(places) for _ in range(size)] for size in sizes])
        if any(map(seating.has_rematch, heats)) and (found := seating.without_rematch(sizes)):
            heats = seating.improved(found)
    return sorted(tuple(sorted(heat)) for heat in heats)


class _Seating:
    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._scores = [one.score for one in entrants]
        self._met = [Counter(one.met) for one in entrants]
        self._steps = 0

    def has_rematch(self, heat: Sequence[int]) -> bool:
        return any(second in self._met[first] for first, second in combinations(heat, 2))

    def improved(self, heats: Heats) -> Heats:
        """Swaps bots while that leaves fewer rematches, or else closer scores."""
        changed = True
        while changed:
            changed = False
            for number, heat in enumerate(heats):
                others = sorted(range(len(heats)), key=lambda other: abs(other - number))[1:]
                for tried, other in enumerate(others):
                    if tried >= 2 * _NEAR_HEATS and not self.has_rematch(heat):
                        break
                    changed |= self._swap(heat, heats[other])
        return heats

    def without_rematch(self, sizes: Sequence[int]) -> Heats | None:
        """Searches for a seating without a rematch, and gives up after a fixed number of steps."""
        # Each step goes one level deeper, so a large field would need more than Python's stack.
        if len(sizes) > 200:
            return None
        return self._search(list(range(len(self._scores))), Counter(sizes))

    def _search(self, free: list[int], sizes: Counter[int]) -> Heats | None:
        if not free:
            return []
        for size in sorted(sizes, reverse=True):
            for heat in self._fresh_heats(free[:1], free[1:], size):
                rest = [place for place in free if place not in heat]
                if (found := self._search(rest, sizes - Counter([size]))) is not None:
                    return [heat, *found]
        return None

    def _fresh_heats(self, heat: list[int], free: list[int], size: int) -> Iterator[list[int]]:
        if len(heat) == size:
            yield heat
            return
        unmet = [place for place in free if place not in self._met[heat[-1]]]
        for number, place in enumerate(unmet):
            self._steps += 1
            if self._steps > _MOST_STEPS_OF_SEARCH:
                return
            yield from self._fresh_heats([*heat, place], unmet[number + 1 :], size)

    def _swap(self, ours: list[int], theirs: list[int]) -> bool:
        """Makes the best swap between two heats, if any is a gain."""
        both = [*ours, *theirs]
        here = {bot: sum(self._cost(bot, other) for other in ours) for bot in both}
        there = {bot: sum(self._cost(bot, other) for other in theirs) for bot in both}
        change, a, b = min(
            (there[a] - here[a] + here[b] - there[b] - 2 * self._cost(a, b), a, b)
            for a, b in product(ours, theirs)
        )
        if change < 0:
            ours[ours.index(a)], theirs[theirs.index(b)] = b, a
        return change < 0

    def _cost(self, first: int, second: int) -> int:
        gap = self._scores[first] - self._scores[second]
        return self._met[first].get(second, 0) * _REMATCH + gap * gap
