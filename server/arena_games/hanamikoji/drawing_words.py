"""Moves in words that name the items on the cards, as the picture shows them."""

from collections.abc import Sequence

from arena_games.drawing import in_words, listed
from arena_games.hanamikoji.actions import COMPETE, DEAL, DISCARD, GIFT, REVEAL, SECRET, Kind
from arena_games.hanamikoji.cards import ITEMS, Cards
from arena_games.hanamikoji.view import View


def spoken(cards: Cards) -> str:
    """Cards in words, such as "a fan and two hairpins"."""
    items = [
        f"{in_words(count)} {item}s" if count > 1 else f"a{'n' * (item[0] == 'u')} {item}"
        for card in sorted(set(cards))
        for item, count in [(ITEMS[card], cards.count(card))]
    ]
    return listed(items)


def deed(kind: Kind, cards: Sequence[int]) -> str:
    """What a seat does. Cards that are not known are left out."""
    cards = tuple(cards)
    if kind is SECRET:
        return f"keeps {spoken(cards) if cards else 'a card'} secret"
    if kind is DISCARD:
        return f"discards {spoken(cards) if cards else 'two cards'}"
    if kind is GIFT:
        return f"offers a gift of {spoken(cards)}"
    if kind is COMPETE:
        return f"offers {spoken(cards[:2])} against {spoken(cards[2:])}"
    if kind is REVEAL:
        return f"reveals {spoken(cards)}"
    return f"takes {spoken(cards)}"


def dealt(round_number: int) -> str:
    return f"Round {round_number} is dealt"


def recount(view: View) -> list[tuple[int | None, str]]:
    lines: list[tuple[int | None, str]] = []
    rounds = 0
    for event in view.history:
        rounds += event.kind is DEAL
        told = dealt(rounds) if event.kind is DEAL else deed(event.kind, event.cards)
        lines.append((None if event.kind is DEAL else event.seat, told))
    return lines
