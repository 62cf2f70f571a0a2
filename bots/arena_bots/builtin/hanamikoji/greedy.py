"""`greedy`: the action that leaves the best table at once, if the opponent answers it well."""

from functools import cache

from arena_bots.builtin import Builtin
from arena_bots.turn import Turn
from arena_games.hanamikoji import CHARM, GEISHAS, Action, Cards, Kind, View

#: For each geisha whose lead an outcome moves, (geisha, our new cards less the opponent's).
Outcome = tuple[tuple[int, int], ...]


@cache
def _gains(geisha: int, lead: float) -> dict[int, float]:
    """What each change in our lead is worth. The card that turns a geisha is worth the most."""

    def worth(lead: float) -> float:
        # She counts by her charm, and also as one of the four geishas that win.
        return (CHARM[geisha] + 3) * lead / (abs(lead) + 0.7)

    return {change: worth(lead + change) - worth(lead) for change in range(-2, 3)}


def _outcome(ours: Cards, theirs: Cards) -> Outcome:
    return tuple((g, ours.count(g) - theirs.count(g)) for g in sorted({*ours, *theirs}))


@cache
def _outcomes(action: Action, offer: Action | None) -> list[Outcome]:
    """The outcomes among which the opponent chooses."""
    if offer:
        return [_outcome(action.cards, dict(offer.splits)[action.cards])]
    if action.splits:
        return [_outcome(left, taken) for taken, left in action.splits]
    return [_outcome(action.cards if action.kind is Kind.SECRET else (), ())]


def choose(turn: Turn[View, Action]) -> Action:
    view, gains = turn.observation, []
    for geisha, ours, theirs in zip(GEISHAS, view.secured, view.opponent_placed, strict=True):
        # A tie leaves the marker where it is, so holding it is worth half a card.
        holder = view.favour[geisha]
        marker = 0 if holder is None else 0.5 if holder == view.seat else -0.5
        gains.append(_gains(geisha, ours - theirs + marker))

    def worst_gain(action: Action) -> float:
        worst = float("inf")
        for outcome in _outcomes(action, view.offer):
            gain = 0.0
            for geisha, change in outcome:
                gain += gains[geisha][change]
            if gain < worst:
                worst = gain
        return worst

    return max(turn.legal_actions, key=worst_gain)


BOT = Builtin(lambda effort: choose)
