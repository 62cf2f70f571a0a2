"""Your bot. `View` and `Action` describe what it sees and what it may do."""

from arena_bots import Turn, run
from arena_games.hanamikoji import CHARM, Action, Kind, View


def choose(turn: Turn[View, Action]) -> Action:
    """Returns one of `turn.legal_actions`."""
    return max(turn.legal_actions, key=lambda action: value(turn.observation, action))


def value(view: View, action: Action) -> int:
    """Keeps the cards that are worth most, and parts with those that are worth least."""
    total = sum(worth(view, card) for card in action.cards)
    return total if action.kind in (Kind.SECRET, Kind.TAKE) else -total


def worth(view: View, card: int) -> int:
    """A card is worth its geisha's charm, unless we lead there or can no longer catch up."""
    ours, theirs = view.placed[card], view.opponent_placed[card]
    return 0 if ours > theirs or 2 * theirs > CHARM[card] else CHARM[card]


if __name__ == "__main__":
    run(choose, name="{{name}}", games=["hanamikoji"])
