"""The judge: what each action is worth to `expert`, which solves a turn's dice exactly."""

import math
from functools import cache

import numpy as np

from arena_bots.builtin.three_little_pigs.dice import Floats
from arena_bots.builtin.three_little_pigs.endings import build_endings_in_any_order
from arena_bots.builtin.three_little_pigs.network import WIN, Network
from arena_bots.builtin.three_little_pigs.planning import Plan, judge
from arena_bots.judge import Judge, Verdict
from arena_bots.turn import Turn
from arena_games.three_little_pigs import Action, View
from arena_games.three_little_pigs.actions import DONE
from arena_games.three_little_pigs.pieces import PILE_SIZE

#: Nothing is sampled, so the error is the network's: a floor, and a share of the cost.
#: `python -m benchmarks.judges` holds them against whole matches of `expert`.
_LEAST_ERROR, _RELATIVE_ERROR = 0.03, 0.3
#: Actions that differ by less are the same but for rounding, as are rerolls of equal dice.
_ROUNDING = 1e-5
#: The share of the tiles that end the match which is left as each later phase begins.
_LATE, _MIDDLE = 0.3, 0.65

_network = cache(Network.load)


def verdict(turn: Turn[View, Action], played: Action) -> Verdict:
    view, actions = turn.observation, turn.legal_actions
    prospects = _worths(view, actions)[:, 1:].reshape(len(actions), len(view.players), -1)
    chances = prospects[:, view.seat, WIN].clip(0, 1).tolist()
    chance = max(chances)
    cost = chance - chances[actions.index(played)]
    if cost < _ROUNDING:
        return Verdict(played, chance)
    error = math.hypot(_LEAST_ERROR, _RELATIVE_ERROR * cost)
    return Verdict(actions[chances.index(chance)], chance, cost, error)


def _worths(view: View, actions: tuple[Action, ...]) -> Floats:
    """A row of `judge` for each action, if `expert` plays the rest of the turn."""
    if view.phase == "blow":
        return Plan(_network(), view).blow_worths
    if view.phase == "reroll":
        return Plan(_network(), view).rolling().worths(view.dice, view.rerolls_left)
    endings = build_endings_in_any_order(view)
    worths = judge(_network(), view, endings)
    best_first = np.argsort(-worths[:, 0], kind="stable").tolist()
    starts = [(*endings[place].builds, DONE)[0] for place in best_first]
    return worths[[best_first[starts.index(action)] for action in actions]]


def phase(view: View) -> str:
    """Names the phase by the tiles that have to be taken, at least, before the match ends."""
    to_end = view.options.piles_to_end
    left = sum(sorted(pile.tiles_left for pile in view.piles)[:to_end]) / (to_end * PILE_SIZE)
    return "end" if left <= _LATE else "middle" if left <= _MIDDLE else "opening"


JUDGE = Judge(verdict, phase)
