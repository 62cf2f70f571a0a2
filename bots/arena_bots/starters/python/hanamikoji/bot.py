"""Your bot. `View` and `Action` describe what it sees and what it may do."""

from arena_bots import Turn, params, run
from arena_games.hanamikoji import CHARM, Action, Kind, View

# These are declared in bot.yaml.
LEAD_WORTH = params().get("lead_worth", 0.0)
NOTES = params().get("notes", False)


def choose(turn: Turn[View, Action]) -> Action:
    """Returns one of `turn.legal_actions`."""
    best = max(turn.legal_actions, key=lambda action: value(turn.observation, action))
    if NOTES:
        turn.note(f"value {value(turn.observation, best):g}")
    return best


def value(view: View, action: Action) -> float:
    """Keeps the cards that are worth most, and parts with those that are worth least."""
    total = sum(worth(view, card) for card in action.cards)
    return total if action.kind in (Kind.SECRET, Kind.TAKE) else -total


def worth(view: View, card: int) -> float:
    """A card is worth its geisha's charm, unless we lead there or can no longer catch up."""
    ours, theirs = view.placed[card], view.opponent_placed[card]
    if 2 * theirs > CHARM[card]:
        return 0
    return LEAD_WORTH * CHARM[card] if ours > theirs else CHARM[card]


if __name__ == "__main__":
    run(choose, name="{{name}}", games=["hanamikoji"])
