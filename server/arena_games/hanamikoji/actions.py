"""What a seat can do, what chance does, and what both seats see of either."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, Final, NamedTuple

from arena_games.hanamikoji.cards import CHARM, GEISHAS, Cards, digits


class Kind(StrEnum):
    """The kinds of action and event. `DEAL` and `REVEAL` are only events."""

    SECRET = "secret"
    DISCARD = "discard"
    GIFT = "gift"
    COMPETE = "compete"
    TAKE = "take"
    DEAL = "deal"
    REVEAL = "reveal"

    def __repr__(self) -> str:
        return f"Kind.{self.name}"


SECRET, DISCARD, GIFT, COMPETE, TAKE, DEAL, REVEAL = Kind

#: The four actions that each seat uses once a round, and how many cards each spends.
CARDS_SPENT: Final = {SECRET: 1, DISCARD: 2, GIFT: 3, COMPETE: 4}


def _text(kind: Kind, cards: Cards) -> str:
    if kind is COMPETE:
        return f"{kind} {digits(cards[:2])}|{digits(cards[2:])}"
    return f"{kind} {digits(cards)}".rstrip()


@dataclass(frozen=True, slots=True, eq=False, repr=False, init=False)
class Event:
    """Something that both seats saw. Equal events are one object, so they compare quickly."""

    #: Who did it. For a deal, the seat that starts the round.
    seat: int
    kind: Kind
    #: The cards that were shown: none for a secret, a discard or a deal.
    cards: Cards

    def __new__(cls, seat: int, kind: Kind, cards: Iterable[int] = ()) -> Event:
        return _only_event(seat, kind, tuple(cards))

    def __reduce__(self) -> tuple[Any, ...]:
        return Event, (self.seat, self.kind, self.cards)

    def __repr__(self) -> str:
        return f"<seat {self.seat}: {_text(self.kind, self.cards)}>"


@dataclass(frozen=True, slots=True, eq=False, repr=False, init=False)
class Action:
    """A seat's move, such as `Action(Kind.GIFT, [1, 2, 6])`. `str` gives its text: "gift 126".

    Equal actions are one object, so they compare and hash quickly.
    """

    kind: Kind
    #: Ascending, but for a competition: there, the lower pair and then the other.
    cards: Cards
    text: str
    #: For a gift or a competition, each distinct (cards taken, cards left to the giver).
    splits: tuple[tuple[Cards, Cards], ...]
    #: What is seen of this action, by the seat that plays it.
    events: tuple[Event, Event]

    def __new__(cls, kind: Kind, cards: Iterable[int]) -> Action:
        """The action with these cards. Raises `ValueError` if no position allows it."""
        return _only_action(kind, tuple(cards))

    def __reduce__(self) -> tuple[Any, ...]:
        return Action, (self.kind, self.cards)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.text}>"


class Deal(NamedTuple):
    """Chance's move: all of a round's luck."""

    removed: int
    hands: tuple[Cards, Cards]
    #: From the top.
    pile: Cards

    @property
    def text(self) -> str:
        first, second = self.hands
        return f"deal {self.removed} {digits(first)} {digits(second)} {digits(self.pile)}"

    def __str__(self) -> str:
        return self.text


def _frozen(cls: type, **fields: object) -> Any:
    made: object = object.__new__(cls)
    for name, value in fields.items():
        object.__setattr__(made, name, value)
    return made


# Filled through `setdefault`, so that threads which race to make one still agree on it.
_EVENTS: dict[tuple[int, Kind, Cards], Event] = {}
_ACTIONS: dict[tuple[Kind, Cards], Action] = {}


@cache
def _only_event(seat: int, kind: Kind, cards: Cards) -> Event:
    event = _frozen(Event, seat=seat, kind=Kind(kind), cards=cards)
    return _EVENTS.setdefault((seat, kind, cards), event)


@cache
def _only_action(kind: Kind, cards: Cards) -> Action:
    kind = Kind(kind)
    sized = len(cards) in (1, 2) if kind is TAKE else len(cards) == CARDS_SPENT.get(kind)
    if not sized or any(c not in GEISHAS or cards.count(c) > CHARM[int(c)] for c in cards):
        raise ValueError(f"there is no {kind} action with the cards {list(cards)}")
    cards = tuple(sorted(map(int, cards))) if kind is not COMPETE else _paired(cards)
    shown = () if kind in (SECRET, DISCARD) else cards
    action = _frozen(
        Action,
        kind=kind,
        cards=cards,
        text=_text(kind, cards),
        splits=_splits(kind, cards),
        events=(Event(0, kind, shown), Event(1, kind, shown)),
    )
    return _ACTIONS.setdefault((kind, cards), action)


def _paired(cards: Cards) -> Cards:
    lower, higher = sorted((sorted(map(int, cards[:2])), sorted(map(int, cards[2:]))))
    return (*lower, *higher)


def _splits(kind: Kind, cards: Cards) -> tuple[tuple[Cards, Cards], ...]:
    splits: dict[Cards, Cards] = {}
    if kind is GIFT:
        splits = {(card,): cards[:place] + cards[place + 1 :] for place, card in enumerate(cards)}
    elif kind is COMPETE:
        splits = {cards[:2]: cards[2:], cards[2:]: cards[:2]}
    return tuple(splits.items())
