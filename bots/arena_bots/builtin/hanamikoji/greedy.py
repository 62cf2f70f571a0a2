"""`greedy`: the action that leaves the best table at once, if the opponent answers it well."""

from arena_bots.builtin import Builtin
from arena_bots.turn import Turn
from arena_games.hanamikoji import CHARM, GEISHAS, Action, Cards, Kind, View

#: A card in hand is not ours yet, but it is more ours than the opponent's.
_HELD = 0.25


def _worth(geisha: int, lead: float) -> float:
    """A geisha counts by her charm and as one of four; each further card of a lead adds less."""
    return (CHARM[geisha] + 3) * lead / (abs(lead) + CHARM[geisha] / 2)


def choose(turn: Turn[View, Action]) -> Action:
    view = turn.observation
    secured = view.secured
    leads = [secured[g] - view.opponent_placed[g] + _HELD * view.hand.count(g) for g in GEISHAS]
    for geisha, holder in enumerate(view.favour):
        if holder is not None:  # A tie leaves the marker where it is.
            leads[geisha] += 0.5 if holder == view.seat else -0.5
    before = [_worth(geisha, leads[geisha]) for geisha in GEISHAS]

    def gain(spent: Cards, ours: Cards, theirs: Cards) -> float:
        total = 0.0
        for g in {*spent, *ours, *theirs}:
            change = ours.count(g) - theirs.count(g) - _HELD * spent.count(g)
            total += _worth(g, leads[g] + change) - before[g]
        return total

    def value(action: Action) -> float:
        cards = action.cards
        if view.offer:
            return gain((), cards, dict(view.offer.splits)[cards])
        if action.splits:
            return min(gain(cards, left, taken) for taken, left in action.splits)
        return gain(cards, cards if action.kind is Kind.SECRET else (), ())

    return max(turn.legal_actions, key=value)


BOT = Builtin(lambda effort: choose)
