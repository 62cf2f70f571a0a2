"""Every choice in the game, numbered, with its effects as arrays that end in that number.

A choice is an action, or for a take, an action together with the offer that it answers.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_games.hanamikoji import CHARM, DECK, GEISHAS, Action, Cards, Kind
from arena_games.hanamikoji.cards import counted
from arena_games.hanamikoji.rules import ALL_ACTIONS, takes, turn_actions

Array = NDArray[Any]


class Choice(NamedTuple):
    action: Action | None
    offer: Action | None = None

    def outcomes(self) -> list[tuple[Cards, Cards]]:
        """Each way in which the choice can end, as (the chooser's cards, the opponent's)."""
        if self.action is None:
            return [((), ())]
        if self.offer:
            return [(self.action.cards, dict(self.offer.splits)[self.action.cards])]
        return [(left, taken) for taken, left in self.action.splits] or [(self.action.cards, ())]


_PLAYS = [action for kind in ALL_ACTIONS for action in turn_actions(DECK, (kind,))]
#: The only answer to a turn that made no offer.
PASS = 0
CHOICES = [
    Choice(None),
    *(Choice(action) for action in _PLAYS),
    *(Choice(take, offer) for offer in _PLAYS for take in takes(offer)),
]
NUMBERS = {choice: number for number, choice in enumerate(CHOICES)}


def _table(cards: list[Cards]) -> Array:
    return np.array([counted(some) for some in cards], np.int16).T.copy()


_PLAYED = [(), *(action.cards for action in _PLAYS)]
#: Indexed [geisha, play], where a play is a choice that is not a take.
SPENT = _table(_PLAYED)
SECOND_PAIR = _table([cards[2:] if len(cards) == 4 else () for cards in _PLAYED])
#: Indexed [one of the four actions, play].
USED = np.array([[0] + [a.kind is kind for a in _PLAYS] for kind in ALL_ACTIONS], np.int16)
#: Indexed [geisha, take].
TAKEN = _table([choice.outcomes()[0][0] for choice in CHOICES])
LEFT = _table([choice.outcomes()[0][1] for choice in CHOICES])


def _answers(action: Action | None) -> list[int]:
    numbers = [NUMBERS[Choice(take, action)] for take in takes(action)] if action else []
    return [*(numbers or [PASS]), -1, -1][:3]


#: Indexed [play, place], and padded with -1.
ANSWERS = np.array([_answers(action) for action in (None, *_PLAYS)])

_FIRST_BITS = np.cumsum((0, *CHARM[:-1]))[:, None]


def resource_bits(cards: Array, actions: Array) -> Array:
    """A bit for each card and each of the four actions, so that one mask tests a play."""
    card_bits = ((1 << cards.astype(np.int32)) - 1) << _FIRST_BITS
    action_bits = actions.astype(np.int32) << np.arange(len(DECK), len(DECK) + 4)[:, None]
    bits: Array = (card_bits.sum(0) + action_bits.sum(0)).astype(np.int32)
    return bits


NEEDED = resource_bits(SPENT, USED)
NEEDED[PASS] = -1

# The network scores a geisha's part in an outcome: so many of her cards to each side.
_SLOTS: dict[tuple[Kind | None, int, int], int] = {(None, 0, 0): 0}


def _terms(choice: Choice) -> list[list[int]]:
    """For each of three outcomes, four places in the network's scores [slot, geisha]."""
    kind, rows = choice.action.kind if choice.action else None, []
    for ours, theirs in choice.outcomes():
        row = []
        for geisha in sorted({*ours, *theirs}):
            slot = _SLOTS.setdefault((kind, ours.count(geisha), theirs.count(geisha)), len(_SLOTS))
            row.append(slot * len(GEISHAS) + geisha)
        rows.append([*row, 0, 0, 0, 0][:4])
    return (rows * 3)[:3]


#: Indexed [outcome, term, choice]. Slot 0 pads, and always scores nothing.
TERMS = np.array([_terms(choice) for choice in CHOICES], np.int32).transpose(1, 2, 0).copy()
SLOT_COUNT = len(_SLOTS)
