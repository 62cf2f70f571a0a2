"""The geishas and their item cards. A card is the number of its geisha."""

from collections.abc import Iterable
from typing import Final

#: Some cards, ascending unless said otherwise.
Cards = tuple[int, ...]
#: A number of cards for each geisha.
Counts = tuple[int, ...]
#: For each geisha, the seat that holds her favour marker, or None.
Favour = tuple[int | None, ...]

GEISHAS: Final = range(7)
NAMES: Final = ("Ayane", "Tomoyo", "Iroha", "Yoko", "Chiharu", "Anju", "Ruri")
ITEMS: Final = ("flute", "scroll", "fan", "umbrella", "shamisen", "tea set", "hairpin")
#: Each geisha's charm, which is also the number of her cards.
CHARM: Final[Counts] = (2, 2, 2, 3, 3, 4, 5)
DECK: Final[Cards] = tuple(geisha for geisha in GEISHAS for _ in range(CHARM[geisha]))
NO_CARDS: Final[Counts] = (0,) * len(GEISHAS)

_DIGITS = bytes.maketrans(bytes(GEISHAS), b"0123456")


def without(cards: Cards, leaving: Iterable[int]) -> Cards:
    staying = list(cards)
    for card in leaving:
        staying.remove(card)
    return tuple(staying)


def counted(cards: Iterable[int], start: Counts = NO_CARDS) -> Counts:
    counts = list(start)
    for card in cards:
        counts[card] += 1
    return tuple(counts)


def digits(cards: Cards) -> str:
    return bytes(cards).translate(_DIGITS).decode()
