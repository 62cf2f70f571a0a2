"""Luck under the suite's control, to steer a game's sampling from outside."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from itertools import count
from random import Random
from typing import Any

from arena_games.chance import Luck


class ScriptedLuck:
    """Luck that gives scripted answers, then random ones, and notes each question and answer."""

    def __init__(self, script: Sequence[int], rng: Random) -> None:
        self._script = script
        self._rng = rng
        self.answers: list[int] = []
        self.stops: list[int] = []

    def randrange(self, stop: int, /) -> int:
        place = len(self.answers)
        is_scripted = place < len(self._script)
        self.answers.append(
            self._script[place] % stop if is_scripted else self._rng.randrange(stop)
        )
        self.stops.append(stop)
        return self.answers[-1]

    def neighbours(self) -> Iterator[tuple[int, ...]]:
        """Every script that differs from what was answered in one place, the nearest first."""
        answers = tuple(self.answers)
        for distance in range(1, max(self.stops, default=0)):
            for place, stop in enumerate(self.stops):
                for answer in (answers[place] - distance, answers[place] + distance):
                    if 0 <= answer < stop:
                        yield (*answers[:place], answer, *answers[place + 1 :])


def can_draw(draw: Callable[[Luck], Any], wanted: Any, rng: Random, tries: int) -> bool | None:
    """Whether some luck makes `draw` give what is wanted; None if the tries ran out first.

    Plain sampling would never hit one shuffle among millions, so this goes on from the luck whose
    outcome is most like the one wanted. Neighbours lead to all luck, so False is a proof.
    """
    frontier: list[tuple[int, int, Iterator[tuple[int, ...]]]] = [(0, 0, iter([()]))]
    seen: set[tuple[int, ...]] = set()
    oldest_first = count()
    while frontier:
        script = next(frontier[0][2], None)
        if script is None:
            heapq.heappop(frontier)
        elif script not in seen:
            if (tries := tries - 1) < 0:
                return None
            luck = ScriptedLuck(script, rng)
            drawn = draw(luck)
            if drawn == wanted:
                return True
            if not seen:
                frontier.clear()
            if (answers := tuple(luck.answers)) not in seen:
                entry = _difference(drawn, wanted), next(oldest_first), luck.neighbours()
                heapq.heappush(frontier, entry)
            seen.update((script, answers))
    return False


def _difference(first: Any, second: Any) -> int:
    """How unlike two values are, summed over their smallest parts."""
    if first == second:
        return 0
    if isinstance(first, int) and isinstance(second, int):
        # Squared, so that every swap of two cards into the right order counts as progress.
        return (first - second) ** 2
    ours, theirs = _parts(first), _parts(second)
    if ours is None or theirs is None:
        return 1
    return abs(len(ours) - len(theirs)) + sum(map(_difference, ours, theirs))


def _parts(value: Any) -> Sequence[Any] | None:
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value) if field.compare]
    if isinstance(value, tuple | bytes) or (isinstance(value, str) and len(value) > 1):
        return value
    return None
