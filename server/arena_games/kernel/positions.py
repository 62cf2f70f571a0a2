"""Positions to search from, in a kernel or with the Python rules. A seed gives the same in both."""

from __future__ import annotations

import ctypes
import operator
from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from arena_games.game import CHANCE, OVER, AnyGame, IllegalActionError, Result
from arena_games.kernel import library
from arena_games.kernel.library import Kernel, State

_64_BITS = 2**64 - 1
_TEXT_SIZE = 64
#: Python handles a signal only between calls, so none of them should run for long.
_GUESSES_A_CALL = 1024


class QuickLuck:
    """The kernels' luck for search and training: SplitMix64, as `ArenaLuck` in kernel.h."""

    __slots__ = ("_words", "address")

    def __init__(self, seed: int) -> None:
        self._words = array("Q", (seed & _64_BITS, 0))
        #: Where the `ArenaLuck` lies.
        self.address = self._words.buffer_info()[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return QuickLuck, (self._words[0],)

    def seed(self, seed: int) -> None:
        self._words[0] = seed & _64_BITS

    def next_seed(self) -> int:
        self._words[0] = mixed = (self._words[0] + 0x9E3779B97F4A7C15) & _64_BITS
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _64_BITS
        return mixed ^ mixed >> 31

    def randrange(self, stop: int, /) -> int:
        if stop < 2**32:
            return (self.next_seed() >> 32) * stop >> 32
        drawn = 0
        for _ in range(stop.bit_length() // 64 + 2):
            drawn = drawn << 64 | self.next_seed()
        return drawn % stop


class Outcome(NamedTuple):
    """A seat's means over some playouts."""

    #: From 1 for a sole win to -1 for a sole last place.
    reward: float
    #: Its score less that of another seat.
    lead: float


class Position(ABC):
    """A whole state in which a seat is to move, or the match is over. It never changes.

    Actions are named by their places among the legal ones. Chance moves by itself, with `luck`,
    which a position shares with all that are made from it.
    """

    __slots__ = ("action_count", "luck", "players", "seat")

    #: The seat to move, or `OVER`.
    seat: int
    #: The number of legal actions; 0 once the match is over.
    action_count: int
    players: int
    luck: QuickLuck

    @property
    def over(self) -> bool:
        return self.seat == OVER

    @property
    @abstractmethod
    def legal_actions(self) -> tuple[Any, ...]:
        """The game's own actions. It is quicker to use only their number."""

    def play(self, index: int) -> Self:
        """The position after the legal action at this place, and any chance that follows."""
        return self._play(self._checked(index))

    def guess(self) -> Self:
        """A position that differs from this one only in what the seat to move cannot see."""
        if self.seat == OVER:
            raise ValueError("the match is over, so there is nothing to guess")
        return self._guess()

    def result(self) -> Result:
        """The outcome of a finished match."""
        if self.seat != OVER:
            raise ValueError("the match is not over: call `play_out`")
        return self.play_out()

    @abstractmethod
    def play_out(self) -> Result:
        """The outcome of playing to the end at random."""

    def playouts(self, count: int, indices: Sequence[int] | None = None) -> list[Outcome]:
        """For each legal action, or those at `indices`, the mover's means over so many playouts.

        Each starts from a fresh guess. The actions are tried on the same guesses and luck.
        """
        if operator.index(count) < 1:
            raise ValueError(f"the number of playouts must be at least 1, not {count}")
        chosen = range(self.action_count) if indices is None else map(self._checked, indices)
        tried = array("I", chosen)
        totals = array("q", bytes(16 * len(tried)))
        for done in range(0, count if tried else 0, _GUESSES_A_CALL):
            self._add_playouts(min(count - done, _GUESSES_A_CALL), tried, totals)
        pairs = count * (self.players - 1)
        return [Outcome(totals[n] / pairs, totals[n + 1] / pairs) for n in range(0, len(totals), 2)]

    def _checked(self, index: int) -> int:
        if not 0 <= (index := operator.index(index)) < self.action_count:
            raise IllegalActionError(
                f"index {index} is not legal: this position has {self.action_count} actions"
            )
        return index

    @abstractmethod
    def _play(self, index: int) -> Self: ...

    @abstractmethod
    def _guess(self) -> Self: ...

    @abstractmethod
    def _add_playouts(self, count: int, indices: array[int], totals: array[int]) -> None:
        """Does what `arena_playouts` does."""


class KernelPosition(Position):
    __slots__ = ("_call", "_game", "_state")

    def __init__(self, call: Any, game: AnyGame, state: Any, luck: QuickLuck) -> None:
        self._call, self._game, self._state, self.luck = call, game, state, luck
        self.seat, self.action_count = call.actor(state), call.action_count(state)
        self.players = game.players

    @classmethod
    def of_decision(
        cls, kernel: Kernel, game: AnyGame, decision: bytes, luck: QuickLuck
    ) -> KernelPosition:
        """Some position in which this serialised `Decision` is asked. `guess` gives a fair one."""
        if not isinstance(decision, bytes):
            raise TypeError(f"a decision is bytes, not {type(decision).__name__}")
        call, state = kernel.call, State()
        is_read = call.read_decision(state, decision, len(decision))
        if not is_read or call.players(state) != game.players:
            raise ValueError(f"these bytes are not a possible Decision of {game.name}")
        return cls(call, game, state, luck)

    @property
    def legal_actions(self) -> tuple[Any, ...]:
        call, text, actions = self._call, ctypes.create_string_buffer(_TEXT_SIZE), []
        for index in range(call.action_count(self._state)):
            call.action_text(call.legal_action(self._state, index), text)
            actions.append(self._game.parse_action(text.value.decode()))
        return tuple(actions)

    def play_out(self) -> Result:
        state, result = State.from_buffer_copy(self._state), library.Result()
        self._call.play_out(state, self.luck.address)
        self._call.result(state, ctypes.addressof(result))
        return Result(tuple(result.ranks[: self.players]), tuple(result.scores[: self.players]))

    def _play(self, index: int) -> KernelPosition:
        state = State.from_buffer_copy(self._state)
        self._call.play(state, index, self.luck.address)
        return KernelPosition(self._call, self._game, state, self.luck)

    def _guess(self) -> KernelPosition:
        state = State.from_buffer_copy(self._state)
        self._call.sample_state(state, self.seat, self.luck.address)
        return KernelPosition(self._call, self._game, state, self.luck)

    def _add_playouts(self, count: int, indices: array[int], totals: array[int]) -> None:
        self._call.playouts(
            self._state, *indices.buffer_info(), count, self.luck.address, totals.buffer_info()[0]
        )


class PythonPosition(Position):
    __slots__ = ("_actions", "_game", "state")

    def __init__(self, game: AnyGame, state: Any, luck: QuickLuck) -> None:
        while (seat := game.actor(state)) == CHANCE:
            state = game.apply(state, game.sample_chance(state, luck))
        self._game, self.state, self.luck, self.seat = game, state, luck, seat
        self._actions = () if seat == OVER else game.legal_actions(state)
        self.action_count, self.players = len(self._actions), game.players

    @property
    def legal_actions(self) -> tuple[Any, ...]:
        return self._actions

    def view(self) -> Any:
        return self._game.view(self.state, self.seat)

    def play_out(self) -> Result:
        return _play_out(self._game, self.state, self.luck)

    def _play(self, index: int) -> PythonPosition:
        game = self._game
        return PythonPosition(game, game.apply(self.state, self._actions[index]), self.luck)

    def _guess(self) -> PythonPosition:
        game = self._game
        return PythonPosition(game, game.sample_state(self.view(), self.luck), self.luck)

    def _add_playouts(self, count: int, indices: array[int], totals: array[int]) -> None:
        game, seat = self._game, self.seat
        for _ in range(count):
            guess, seed = self._guess().state, self.luck.next_seed()
            for place, index in enumerate(indices):
                after = game.apply(guess, self._actions[index])
                ranks, scores = _play_out(game, after, QuickLuck(seed))
                own = ranks[seat]
                totals[2 * place] += sum((other > own) - (other < own) for other in ranks)
                totals[2 * place + 1] += scores[seat] * len(scores) - sum(scores)


def _play_out(game: AnyGame, state: Any, luck: QuickLuck) -> Result:
    while (actor := game.actor(state)) != OVER:
        if actor == CHANCE:
            action = game.sample_chance(state, luck)
        else:
            actions = game.legal_actions(state)
            action = actions[luck.randrange(len(actions))]
        state = game.apply(state, action)
    return game.result(state)
