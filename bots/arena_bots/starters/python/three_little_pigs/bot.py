"""Your bot. `View` and `Action` describe what it sees and what it may do."""

from arena_bots import Turn, params, run
from arena_games.three_little_pigs import COST, Action, View

# These are declared in bot.yaml.
ROOF_BONUS = params().get("roof_bonus", 10.0)
NOTES = params().get("notes", False)


def choose(turn: Turn[View, Action]) -> Action:
    """Returns one of `turn.legal_actions`."""
    best = max(turn.legal_actions, key=lambda action: value(turn.observation, action))
    if NOTES:
        turn.note(f"value {value(turn.observation, best):g}")
    return best


def value(view: View, action: Action) -> float:
    """Rerolls lone dice, buys roofs first, then the best material; blows at the tallest house."""
    if action.kind == "reroll":
        return sum(1 if view.dice.count(view.dice[die]) == 1 else -1 for die in action.dice)
    if action.kind == "build":
        return COST[action.material] + (ROOF_BONUS if action.part == "roof" else 0)
    if action.kind == "blow" and action.house is not None:
        return len(view.players[action.seat].houses[action.house].tiles)
    return 0


if __name__ == "__main__":
    run(choose, name="{{name}}", games=["three_little_pigs"])
