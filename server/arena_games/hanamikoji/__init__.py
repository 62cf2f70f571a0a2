"""Hanamikoji: two players compete, with item cards, for the favour of seven geishas."""

from arena_games.hanamikoji.actions import Action, Deal, Event, Kind
from arena_games.hanamikoji.cards import CHARM, DECK, GEISHAS, ITEMS, NAMES, Cards, Counts
from arena_games.hanamikoji.game import Hanamikoji
from arena_games.hanamikoji.rules import Side, State
from arena_games.hanamikoji.view import View

__all__ = [
    "CHARM",
    "DECK",
    "GEISHAS",
    "ITEMS",
    "NAMES",
    "Action",
    "Cards",
    "Counts",
    "Deal",
    "Event",
    "Hanamikoji",
    "Kind",
    "Side",
    "State",
    "View",
]
