"""Looks ahead from a turn, with the server's own rules."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any

from arena_bots.strategy import AnyTurn
from arena_games.game import CHANCE, OVER, Result
from arena_games.kernel.library import kernel_of
from arena_games.kernel.positions import KernelPosition, PythonPosition, QuickLuck
from arena_games.kernel.positions import Position as Position
from arena_games.registry import game_class

# Up to here, scaling a 53-bit fraction is as good as uniform.
_SMALL_RANGE = 1 << 32


class _QuickLuck(Random):
    """Luck with a quicker `randrange` than the standard one: every card and die calls it."""

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None and 0 < start < _SMALL_RANGE:
            return int(self.random() * start)
        return super().randrange(start, stop, step)


class Simulator:
    """Guesses at what a seat cannot see, and plays on from there.

    States are immutable, so one can be played forward many times. Chance moves by itself, with luck
    that comes from `turn.rng`: in every state returned, a seat is to move or the match is over.
    """

    def __init__(self, turn: AnyTurn) -> None:
        self._turn, self._view = turn, turn.observation
        #: Seed it alike before two playouts to compare two actions under the same luck.
        self.luck = _QuickLuck(turn.rng.getrandbits(64))
        #: The rules, with this match's table size and options.
        self.game = game_class(turn.game).from_view(self._view)
        #: Moves made by `play` and `play_out`, chance's included: work that ignores the clock.
        self.moves = 0

    def playouts(self, count: int) -> list[float]:
        """For each legal action, the seat's mean reward in so many random playouts.

        Each starts from a fresh guess. The actions are tried on the same guesses and luck.
        """
        return [outcome.reward for outcome in self._reseeded().playouts(count)]

    def sample_position(self) -> Position:
        """Like `sample_state`, but as a `Position`, which is quick in a game with a kernel."""
        return self._reseeded().guess()

    def _reseeded(self) -> Position:
        self._position.luck.seed(self.luck.getrandbits(64))
        return self._position

    @cached_property
    def _position(self) -> Position:
        game, luck = self.game, QuickLuck(0)
        if kernel := kernel_of(type(game)):
            # A kernel refuses a position that no match leads to, such as one made up for a test.
            with suppress(ValueError):
                decision = self._turn.message.decision.value
                return KernelPosition.of_decision(kernel, game, decision, luck)
        return PythonPosition(game, game.sample_state(self._view, luck), luck)

    def sample_state(self) -> Any:
        """A full state, at random among those that agree with all that the seat has seen."""
        return self.game.sample_state(self._view, self.luck)

    def play(self, state: Any, action: Any) -> Any:
        """The state after one of `game.legal_actions(state)`, and any chance events that follow."""
        game = self.game
        state = game.apply(state, action)
        self.moves += 1
        while game.actor(state) == CHANCE:
            state = game.apply(state, game.sample_chance(state, self.luck))
            self.moves += 1
        return state

    def play_out(self, state: Any, policy: Callable[[Any], Any] | None = None) -> Result:
        """Plays to the end: at random, or with the actions that `policy(state)` gives."""
        game, luck = self.game, self.luck
        while (actor := game.actor(state)) != OVER:
            if actor == CHANCE:
                action = game.sample_chance(state, luck)
            elif policy:
                action = policy(state)
            else:
                actions = game.legal_actions(state)
                action = actions[int(luck.random() * len(actions))]
            state = game.apply(state, action)
            self.moves += 1
        return game.result(state)


def rank_rewards(ranks: Sequence[int]) -> list[float]:
    """Each seat's reward, from 1 for a sole win to -1 for a sole last place. They add up to 0."""
    return [
        sum((other > own) - (other < own) for other in ranks) / (len(ranks) - 1) for own in ranks
    ]
