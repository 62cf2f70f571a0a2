"""The shuffle, the dice and the spinner."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import Final, cast

from arena_games.chance import Luck
from arena_games.three_little_pigs import actions
from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.pieces import DICE, PILE_SIZE, SPINNER, Dice, Pile
from arena_games.three_little_pigs.rules import REROLLS, State

#: Every equally likely throw of all five dice.
_THROWS: Final[tuple[Dice, ...]] = tuple(product(*DICE))


def place(state: State) -> str:
    step = state.step
    if step.phase == "roll":
        return f"turn {state.turns_played} roll {REROLLS - step.rerolls_left}"
    return f"turn {state.turns_played} spin" if step.phase == "spin" else "piles"


def sample(state: State, luck: Luck) -> Action:
    step = state.step
    if step.phase == "roll":
        # All five are thrown every time, so a die's luck does not depend on which others are kept.
        thrown = _THROWS[luck.randrange(len(_THROWS))]
        if step.pending is None:
            return actions.roll(thrown)
        return actions.roll(_kept_or_thrown(step.pending)(step.dice + thrown))
    if step.phase == "spin":
        return actions.spin(SPINNER[luck.randrange(len(SPINNER))])
    pots = state.village.options.pots
    return actions.shuffle([_draw_order(PILE_SIZE, count, luck) for count in pots])


@lru_cache
def _kept_or_thrown(reroll: Action) -> Callable[[Dice], Dice]:
    """Picks the five resulting faces out of the old five followed by the thrown five."""
    places = [die + len(DICE) if die in reroll.dice else die for die in range(len(DICE))]
    return cast("Callable[[Dice], Dice]", itemgetter(*places))


def allows(state: State, action: Action) -> bool:
    step = state.step
    if step.phase == "shuffle" and action.kind == "piles":
        return tuple(stack.count("1") for stack in action.stacks) == state.village.options.pots
    if step.phase == "roll" and action.kind == "roll":
        return step.pending is None or all(
            action.faces[die] == face
            for die, face in enumerate(step.dice)
            if die not in step.pending.dice
        )
    return step.phase == "spin" and action.kind == "spin"


def sample_stack(pile: Pile, luck: Luck) -> str:
    """An order of the pile's tiles that fits what everyone knows of it."""
    if not pile.tiles_left:
        return ""
    beneath = _draw_order(pile.tiles_left - 1, pile.pots_left - pile.top_has_pot, luck)
    return ("1" if pile.top_has_pot else "0") + beneath


def _draw_order(tiles: int, pots: int, luck: Luck) -> str:
    orders = _orders(tiles, pots)
    return orders[luck.randrange(len(orders))]


@lru_cache
def _orders(tiles: int, pots: int) -> tuple[str, ...]:
    return tuple("".join(row) for row in product("01", repeat=tiles) if row.count("1") == pots)
