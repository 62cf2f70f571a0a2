"""Sources of luck. The rules never reach for a global generator."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Protocol, TypeVar

Item = TypeVar("Item")

_DIGEST_RANGE = 1 << 512
_SPARE_BITS = 64


class Luck(Protocol):
    """All that rules may ask of a generator. `random.Random` fits."""

    def randrange(self, stop: int, /) -> int: ...


class KeyedLuck:
    """Luck that follows from a secret key and a label, and tells nothing of other labels' luck."""

    __slots__ = ("_digest", "_key", "_pool", "_range")

    def __init__(self, key: bytes, label: str) -> None:
        self._key = key
        self._fill(label.encode())

    def _fill(self, message: bytes) -> None:
        self._digest = blake2b(message, key=self._key).digest()
        self._pool = int.from_bytes(self._digest)
        self._range = _DIGEST_RANGE

    def randrange(self, stop: int, /) -> int:
        # The spare bits keep the bias of the remainder under 2**-64.
        if self._range >> _SPARE_BITS < stop:
            if stop > _DIGEST_RANGE >> _SPARE_BITS:
                raise ValueError("one draw has at most 2**448 outcomes; make several")
            self._fill(self._digest)
        self._range //= stop
        self._pool, drawn = divmod(self._pool, stop)
        return drawn


def shuffled(items: Iterable[Item], luck: Luck) -> list[Item]:
    remaining = list(items)
    take, draw = remaining.pop, luck.randrange
    return [take(draw(count)) for count in range(len(remaining), 0, -1)]
