"""`search`: information-set Monte Carlo tree search, for any game and any number of players.

Each playout starts from a new guess at the hidden information, and all guesses share one tree. At
the root, the actions are tried on the same guesses with the same luck, and each round drops the
worse half (sequential halving). That suits a few hundred playouts better than UCB does.

`effort` is the number of moves to simulate for a decision, though every round gets one full pass.
"""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from arena_bots.builtin import Builtin
from arena_bots.simulator import Simulator, rank_rewards
from arena_bots.strategy import AnyTurn
from arena_games.game import OVER, Result

_EXPLORATION = 0.7
_MARGIN_WEIGHT = 4
_SHARE_OF_CLOCK = 0.7


@dataclass(slots=True)
class Node:
    """An action, after the actions above it. Its rewards are those of the seat that played it."""

    visits: int = 0
    reward: float = 0.0
    #: Which actions are legal depends on the guess, so each counts its own chances to be chosen.
    chances: int = 1
    children: dict[Any, Node] = field(default_factory=dict)

    def mean(self) -> float:
        return self.reward / self.visits if self.visits else -math.inf

    def upper_bound(self) -> float:
        return self.mean() + _EXPLORATION * math.sqrt(math.log(self.chances) / self.visits)


def choose(turn: AnyTurn, effort: int) -> Any:
    if len(turn.legal_actions) == 1:
        return turn.legal_actions[0]
    deadline = time.monotonic() + _SHARE_OF_CLOCK * (turn.move_time or math.inf)
    simulator = Simulator(turn)
    nodes = {action: Node() for action in turn.legal_actions}
    candidates = turn.rng.sample(turn.legal_actions, len(nodes))
    for rounds_left in range(math.ceil(math.log2(len(nodes))), 0, -1):
        round_ends = simulator.moves + max(1, (effort - simulator.moves) // rounds_left)
        while simulator.moves < round_ends:
            guess, seed = simulator.sample_state(), turn.rng.getrandbits(32)
            for action in candidates:
                if time.monotonic() > deadline:
                    return max(candidates, key=lambda action: nodes[action].mean())
                simulator.luck.seed(seed)
                _visit(simulator, guess, action, nodes[action])
        candidates.sort(key=lambda action: nodes[action].mean(), reverse=True)
        del candidates[math.ceil(len(candidates) / 2) :]
    return candidates[0]


def _visit(simulator: Simulator, state: Any, action: Any, node: Node) -> list[float]:
    """Plays the action, follows the tree to a new node, plays out, and returns seats' rewards."""
    game = simulator.game
    after = simulator.play(state, action)
    if node.visits and game.actor(after) != OVER:
        reply = _select(simulator, node, game.legal_actions(after))
        rewards = _visit(simulator, after, reply, node.children[reply])
    else:
        rewards = _rewards(simulator.play_out(after))
    node.visits += 1
    node.reward += rewards[game.actor(state)]
    return rewards


def _select(simulator: Simulator, node: Node, actions: tuple[Any, ...]) -> Any:
    children = node.children
    untried = [action for action in actions if action not in children]
    for action in children.keys() & actions:
        children[action].chances += 1
    if not untried:
        return max(actions, key=lambda action: children[action].upper_bound())
    action = untried[simulator.luck.randrange(len(untried))]
    children[action] = Node()
    return action


def _rewards(result: Result) -> list[float]:
    """Each seat's reward, from its rank and a little from its margin.

    Ranks are what counts, but in a few playouts the margin tells a sure win from a lucky one.
    """
    average = sum(result.scores) / len(result.scores)
    scale = sum(map(abs, result.scores)) or 1
    return [
        reward + _MARGIN_WEIGHT * (score - average) / scale
        for reward, score in zip(rank_rewards(result.ranks), result.scores, strict=True)
    ]


BOT = Builtin(lambda effort: partial(choose, effort=effort), effort=4000)
