"""Your bot. `View` and `Action` describe what it sees and what it may do."""

from arena_bots import Turn, run
from arena_games.three_little_pigs import COST, Action, View


def choose(turn: Turn[View, Action]) -> Action:
    """Returns one of `turn.legal_actions`."""
    return max(turn.legal_actions, key=lambda action: value(turn.observation, action))


def value(view: View, action: Action) -> int:
    """Rerolls lone dice, buys roofs first, then the best material; blows at the tallest house."""
    if action.kind == "reroll":
        return sum(1 if view.dice.count(view.dice[die]) == 1 else -1 for die in action.dice)
    if action.kind == "build":
        return COST[action.material] + (10 if action.part == "roof" else 0)
    if action.kind == "blow" and action.house is not None:
        return len(view.players[action.seat].houses[action.house].tiles)
    return 0


if __name__ == "__main__":
    run(choose, name="{{name}}", games=["three_little_pigs"])
