"""Keeps the most charming cards, and gives away the least."""

from arena_bots import Turn
from arena_games.hanamikoji import CHARM, Action, Kind, View


def choose(turn: Turn[View, Action]) -> Action:
    def gain(action: Action) -> int:
        charm = sum(CHARM[card] for card in action.cards)
        return charm if action.kind in (Kind.SECRET, Kind.TAKE) else -charm

    return max(turn.legal_actions, key=gain)
