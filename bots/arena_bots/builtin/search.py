"""`search`: Monte Carlo search, for any game and any number of players.

The actions are played out at random on the same guesses at the hidden information, with the same
luck, and each round drops the worse half (sequential halving).

`effort` is the number of playouts for a decision, though every round gets one full pass. A game
that has no kernel plays out hundreds of times as slowly, so there it is the number of moves.
"""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from arena_bots.builtin import Builtin
from arena_bots.simulator import Simulator
from arena_bots.strategy import AnyTurn
from arena_games.kernel.library import kernel_folder
from arena_games.kernel.positions import Position

_EXPLORATION = 0.7
_LEAD_WEIGHT = 4
_SAMPLED_SCORES = 4
_SHARE_OF_CLOCK = 0.7
#: The clock is read before each stretch of playouts, which is at most this share of those so far.
_GROWTH = 1 / 8


@dataclass(slots=True)
class Node:
    """An action in a tree. `search` grows none, but bots may import this released class."""

    visits: int = 0
    reward: float = 0.0
    #: Which actions are legal depends on the guess, so each counts its own chances to be chosen.
    chances: int = 1
    children: dict[Any, Node] = field(default_factory=dict)

    def mean(self) -> float:
        return self.reward / self.visits if self.visits else -math.inf

    def upper_bound(self) -> float:
        return self.mean() + _EXPLORATION * math.sqrt(math.log(self.chances) / self.visits)


class _Trials:
    """The playouts so far, and each action's mean value in them."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self.playouts = 0
        self._counts = [0] * position.action_count
        self._totals = [0.0] * position.action_count
        # Ranks are what counts, but the lead tells a sure win from a lucky one. This puts any
        # game's scores on one scale.
        scores = (position.play_out().scores for _ in range(_SAMPLED_SCORES))
        points = sum(abs(score) for by_seat in scores for score in by_seat)
        self._lead_weight = _LEAD_WEIGHT * _SAMPLED_SCORES / max(points, _SAMPLED_SCORES)

    def add(self, index: int, count: int, seed: int) -> None:
        self._position.luck.seed(seed)
        [(reward, lead)] = self._position.playouts(count, [index])
        self._totals[index] += count * (reward + self._lead_weight * lead)
        self._counts[index] += count
        self.playouts += count

    def mean(self, index: int) -> float:
        return self._totals[index] / self._counts[index] if self._counts[index] else -math.inf


def choose(turn: AnyTurn, effort: int) -> Any:
    actions = turn.legal_actions
    if len(actions) == 1:
        return actions[0]
    deadline = time.monotonic() + _SHARE_OF_CLOCK * (turn.move_time or math.inf)
    simulator = Simulator(turn)
    playouts, trials = _playouts_for(simulator, effort), _Trials(simulator.sample_position())
    candidates = turn.rng.sample(range(len(actions)), len(actions))
    for rounds_left in range(math.ceil(math.log2(len(actions))), 0, -1):
        each = max(1, (playouts - trials.playouts) // rounds_left // len(candidates))
        while each:
            count, seed = min(each, 1 + int(trials.playouts * _GROWTH)), turn.rng.getrandbits(64)
            for index in candidates:
                if time.monotonic() > deadline:
                    return actions[max(candidates, key=trials.mean)]
                trials.add(index, count, seed)
            each -= count
        candidates.sort(key=trials.mean, reverse=True)
        del candidates[math.ceil(len(candidates) / 2) :]
    return actions[candidates[0]]


def _playouts_for(simulator: Simulator, effort: int) -> int:
    # Whether the kernel is in use does not matter here, so that switching it off changes no move.
    if kernel_folder(type(simulator.game)):
        return effort
    simulator.play_out(simulator.sample_state())
    return effort // simulator.moves


BOT = Builtin(lambda effort: partial(choose, effort=effort), revision=2, effort=4000)
