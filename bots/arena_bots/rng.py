"""A turn's generator, which puts off the cost of seeding."""

import random
from collections.abc import Sequence
from typing import Any


class _SeededRandom(random.Random):
    # Slots are quicker to fill than a new dictionary.
    __slots__ = ("chosen", "pending_seed")
    chosen: bool
    pending_seed: int


class _UnseededRandom(_SeededRandom):
    """A generator that becomes an ordinary one when it is used for more than a single `choice`.

    Seeding a Mersenne Twister costs more than all the rest that the SDK does for a turn.
    """

    __slots__ = ()

    def choice(self, seq: Sequence[Any]) -> Any:  # type: ignore[override]
        size = len(seq)
        if self.chosen or not 0 < size <= 1024:
            return random.Random.choice(self, seq)
        self.chosen = True
        return seq[self.pending_seed * size >> 32]

    def _become_seeded(self) -> None:
        # A caller may hold one of the methods below from before the change of class.
        if type(self) is _UnseededRandom:
            # A copy is made by calling the class, and has none.
            seed = getattr(self, "pending_seed", 0)
            self.__class__ = _SeededRandom  # type: ignore[assignment]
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


_allocate = _UnseededRandom.__new__


def turn_random(seed: int) -> random.Random:
    """A generator for a well-mixed 32-bit seed."""
    generator = _allocate(_UnseededRandom)
    generator.pending_seed = seed
    generator.chosen = False
    return generator
