"""The rolling of one turn, solved exactly for any worth of the ways it can end.

Dice of one colour are interchangeable, so there are 96 *hands* with fewer than two wolves, one more
for being the wolf, and 300 ways to keep part of a hand.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_games.three_little_pigs import DICE, PARTS, Action
from arena_games.three_little_pigs.choices import rerolls
from arena_games.three_little_pigs.pieces import Dice
from arena_games.three_little_pigs.rules import REROLLS, WOLVES_TO_BLOW

Floats = NDArray[np.float32]

_BLACK, _WHITE = 3, 2


class _Colour(NamedTuple):
    """The dice of one colour, as sorted faces."""

    hands: list[Dice]
    keeps: list[Dice]
    #: The chance of each hand after each keep. What a row lacks of 1 is the chance of the wolf.
    chances: Floats


def _colour(sides: Dice, count: int) -> _Colour:
    keeps = [
        kept
        for size in range(count + 1)
        for kept in combinations_with_replacement(sorted(set(sides)), size)
        if kept.count("wolf") < WOLVES_TO_BLOW
    ]
    hands = [kept for kept in keeps if len(kept) == count]
    chances = np.zeros((len(keeps), len(hands)), np.float32)
    for row, kept in enumerate(keeps):
        throws = list(product(sides, repeat=count - len(kept)))
        for thrown in throws:
            if (hand := tuple(sorted(kept + thrown))) in hands:
                chances[row, hands.index(hand)] += 1 / len(throws)
    return _Colour(hands, keeps, chances)


_black, _white = _colour(DICE[0], _BLACK), _colour(DICE[-1], _WHITE)
HANDS: Final = [black + white for black, white in product(_black.hands, _white.hands)]
_KEEP_NUMBER: Final = {keep: n for n, keep in enumerate(product(_black.keeps, _white.keeps))}
_TO_HAND: Final = np.kron(_black.chances, _white.chances).astype(np.float32)
_TO_WOLF: Final = 1 - _TO_HAND.sum(axis=1, keepdims=True)
#: How many doors, windows and roofs each hand shows.
SYMBOLS: Final = np.array([[hand.count(part) for part in PARTS] for hand in HANDS])


def _keep_number(dice: Dice, rerolled: Iterable[int]) -> int:
    kept = sorted(set(range(len(dice))).difference(rerolled))
    black = sorted(dice[die] for die in kept if die < _BLACK)
    white = sorted(dice[die] for die in kept if die >= _BLACK)
    return _KEEP_NUMBER[tuple(black), tuple(white)]


@cache
def _keeps_of(dice: Dice) -> list[int]:
    """What each of the legal actions keeps, in their order: first stop, which keeps all."""
    return [_keep_number(dice, () if a.kind == "stop" else a.dice) for a in rerolls(dice)]


# A hand with a wolf has half as many choices, and lists them twice to fill its row.
_CHOICES: Final = np.array([np.resize(_keeps_of(hand), 2 ** len(DICE)) for hand in HANDS])


class Rolling:
    """The best rerolls, given what each hand and the wolf are worth when rolling ends.

    A worth is a row of numbers. The first is maximised, and the rest are only averaged along.
    """

    def __init__(self, hand_worths: Floats, wolf_worth: Floats) -> None:
        #: By the rerolls that will be left after the throw, the worth of each keep.
        self._keep_worths: list[Floats] = []
        keep_worths = _TO_HAND @ hand_worths + _TO_WOLF * wolf_worth
        for _ in range(REROLLS):
            self._keep_worths.append(keep_worths)
            best = _CHOICES[np.arange(len(HANDS)), keep_worths[_CHOICES, 0].argmax(axis=1)]
            keep_worths = _TO_HAND @ keep_worths[best] + _TO_WOLF * wolf_worth
        #: The worth of the whole turn before its first roll, which keeps nothing.
        self.expected: Floats = keep_worths[_KEEP_NUMBER[(), ()]]

    def worths(self, dice: Dice, rerolls_left: int) -> Floats:
        """The worth of each legal action, if the best one follows it."""
        keeps = _keeps_of(dice)
        worths = self._keep_worths[rerolls_left - 1][keeps]
        # Unlike keeping all five dice for one throw, stopping gives up the later reroll too.
        worths[0] = self._keep_worths[0][keeps[0]]
        return worths

    def choose(self, dice: Dice, rerolls_left: int) -> Action:
        return rerolls(dice)[int(self.worths(dice, rerolls_left)[:, 0].argmax())]
