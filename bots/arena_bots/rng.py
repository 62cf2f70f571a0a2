"""A turn's generator, which puts off the cost of seeding."""

import random
from collections.abc import Sequence
from typing import Any


class _UnseededRandom(random.Random):
    """A generator that becomes a plain `random.Random` when used for more than a single `choice`.

    Seeding a Mersenne Twister costs more than all the rest that the SDK does for a turn.
    """

    pending_seed = 0
    chosen = False

    def choice(self, seq: Sequence[Any]) -> Any:  # type: ignore[override]
        if self.chosen or not 0 < len(seq) <= 1024:
            return random.Random.choice(self, seq)
        self.chosen = True
        return seq[self.pending_seed * len(seq) >> 32]

    def _become_seeded(self) -> None:
        # A caller may hold one of the methods below from before the change of class.
        if type(self) is _UnseededRandom:
            seed = self.pending_seed
            self.__class__ = random.Random  # type: ignore[assignment]
            self.seed(seed)

    def seed(self, *arguments: Any, **keywords: Any) -> None:
        _UnseededRandom._become_seeded(self)
        random.Random.seed(self, *arguments, **keywords)

    def random(self) -> float:
        _UnseededRandom._become_seeded(self)
        return random.Random.random(self)

    def getrandbits(self, k: int, /) -> int:
        _UnseededRandom._become_seeded(self)
        return random.Random.getrandbits(self, k)

    def getstate(self) -> tuple[Any, ...]:
        _UnseededRandom._become_seeded(self)
        return random.Random.getstate(self)

    def setstate(self, state: tuple[Any, ...]) -> None:
        _UnseededRandom._become_seeded(self)
        random.Random.setstate(self, state)

    gauss_next = None


def turn_random(seed: int) -> random.Random:
    """A generator for a well-mixed 32-bit seed."""
    generator = _UnseededRandom.__new__(_UnseededRandom)
    generator.pending_seed = seed
    return generator
