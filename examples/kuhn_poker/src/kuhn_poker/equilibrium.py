"""`equilibrium`: a Nash equilibrium in chips. Against itself, seat 0 loses 1/18 a match."""

from fractions import Fraction

from arena_bots import Turn
from arena_bots.builtin import Builtin
from kuhn_poker.model import Card, Play, View

_THIRD = Fraction(1, 3)

# After each history, the chance of adding a chip with the jack, the queen and the king.
_CHANCES: dict[tuple[Play, ...], tuple[Fraction | int, ...]] = {
    (): (_THIRD, 0, 1),
    (Play.CHECK,): (_THIRD, 0, 1),
    (Play.BET,): (0, _THIRD, 1),
    (Play.CHECK, Play.BET): (0, 2 * _THIRD, 1),
}


def chance_of_adding_a_chip(view: View) -> Fraction | int:
    assert view.card is not None
    return _CHANCES[view.history][view.card - Card.JACK]


def choose(turn: Turn[View, Play]) -> Play:
    hold_back, add_a_chip = turn.legal_actions
    return (
        add_a_chip if turn.rng.random() < chance_of_adding_a_chip(turn.observation) else hold_back
    )


BOT = Builtin(lambda effort: choose)
