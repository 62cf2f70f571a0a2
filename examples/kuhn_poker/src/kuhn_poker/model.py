"""The game's values. All are immutable, and compare by content."""

from enum import IntEnum, StrEnum
from typing import NamedTuple


class Card(IntEnum):
    JACK = 1
    QUEEN = 2
    KING = 3

    def __str__(self) -> str:
        return self.name[0]


class Play(StrEnum):
    CHECK = "check"
    BET = "bet"
    FOLD = "fold"
    CALL = "call"


class Deal(NamedTuple):
    """Chance's only action."""

    cards: tuple[Card, ...]


Action = Play | Deal


class State(NamedTuple):
    #: By seat; empty before the deal.
    cards: tuple[Card, ...] = ()
    history: tuple[Play, ...] = ()


class View(NamedTuple):
    seat: int
    #: None before the deal.
    card: Card | None
    history: tuple[Play, ...]
    #: The other seat's card, after a showdown.
    shown: Card | None
