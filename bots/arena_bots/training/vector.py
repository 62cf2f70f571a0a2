"""Many matches that step together, as arrays with a row for each."""

import operator
import secrets
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_bots.simulator import rank_rewards
from arena_bots.training.encoding import AnyEncoding
from arena_games.game import AnyGame
from arena_games.kernel.library import Kernel
from arena_games.kernel.positions import PythonPosition, QuickLuck


class Step(NamedTuple):
    """A row for each match. Where `done` is set, the first three are those of the next match."""

    #: What the seat that is to move sees.
    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int64]
    #: A column for each seat: its reward for the match that has just ended, and otherwise 0.
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


class VectorEnv:
    """Steps `count` matches at once. A seed gives the same arrays with a kernel and without."""

    def __init__(
        self,
        game: AnyGame,
        encoding: AnyEncoding,
        count: int,
        seed: int | None,
        kernel: Kernel | None,
    ) -> None:
        if operator.index(count) < 1:
            raise ValueError(f"count must be at least 1, not {count}")
        self.game, self.encoding, self.count = game, encoding, int(count)
        self._seeds = QuickLuck(secrets.randbits(64) if seed is None else operator.index(seed))
        self._shapes = (self.count, len(encoding.high)), (self.count, len(encoding.action_names))
        self._rows = (
            _KernelRows(kernel, game, self._shapes) if kernel else _PythonRows(game, encoding)
        )
        self._started = False

    def reset(self, seed: int | None = None) -> Step:
        """Starts a new match in every row. A seed fixes these deals and all later ones."""
        if seed is not None:
            self._seeds.seed(operator.index(seed))
        self._rows.reset([self._seeds.next_seed() for _ in range(self._shapes[0][0])])
        self._started = True
        step = self._blank_step()
        self._rows.observe(step)
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Plays an action's number in each row. An illegal one raises, and no row changes."""
        if not self._started:
            raise RuntimeError("the environment has no matches yet: call reset() first")
        given, step = np.asarray(actions), self._blank_step()
        if given.shape != step.seat.shape:
            raise ValueError(f"actions must have the shape {step.seat.shape}, not {given.shape}")
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {given.dtype}")
        row = self._rows.play(np.require(given, np.int64, ["C", "A"]), step)
        if row < len(given):
            raise ValueError(f"in row {row}, {self.encoding.why_illegal(int(given[row]))}")
        self._rows.observe(step)
        return step

    def _blank_step(self) -> Step:
        (count, values), (_, actions) = self._shapes
        # As two blocks, malloc gives them back to the system after each step, which costs a third.
        block, split = np.empty(count * (4 * values + actions), np.int8), 4 * count * values
        return Step(
            block[:split].view(np.float32).reshape(count, values),
            block[split:].reshape(count, actions),
            np.empty(count, np.int64),
            np.zeros((count, self._rows.players), np.float32),
            np.zeros(count, np.bool_),
        )


class _KernelRows:
    def __init__(self, kernel: Kernel, game: AnyGame, shapes: tuple[tuple[int, int], ...]) -> None:
        self._call, self._start = kernel.call, kernel.start_state(game)
        self.players = self._call.players(self._start)
        (count, values), (_, actions) = shapes
        sizes = self._call.observation_size(self._start), self._call.action_space_size(self._start)
        if sizes != (values, actions):
            raise ValueError(f"the arrays of {game.name}'s kernel are not those of its encoding")
        self._rows = np.zeros((count, self._call.vector_row_size() // 8), np.uint64)

    def reset(self, seeds: list[int]) -> None:
        words = np.array(seeds, np.uint64)
        self._call.vector_reset(*self._place(), self._start, words.ctypes.data)

    def play(self, numbers: NDArray[np.int64], step: Step) -> int:
        """Returns the first row whose action is illegal, or else the number of rows."""
        arrays = (array.ctypes.data for array in (numbers, step.rewards, step.done))
        row: int = self._call.vector_step(*self._place(), self._start, *arrays)
        return row

    def observe(self, step: Step) -> None:
        self._call.vector_observe(*self._place(), *(array.ctypes.data for array in step[:3]))

    def _place(self) -> tuple[int, int]:
        return self._rows.ctypes.data, len(self._rows)


class _PythonRows:
    def __init__(self, game: AnyGame, encoding: AnyEncoding) -> None:
        self._game, self._encoding, self.players = game, encoding, game.players
        self._positions: list[PythonPosition] = []

    def reset(self, seeds: list[int]) -> None:
        self._positions = [self._start(QuickLuck(seed)) for seed in seeds]

    def play(self, numbers: NDArray[np.int64], step: Step) -> int:
        indices: list[int] = []
        for position, number in zip(self._positions, numbers.tolist(), strict=True):
            legal = self._encoding.numbers_of(position.view(), position.legal_actions)
            if number not in legal:
                return len(indices)
            indices.append(legal.index(number))
        for row, index in enumerate(indices):
            position = self._positions[row].play(index)
            if position.over:
                step.rewards[row], step.done[row] = rank_rewards(position.result().ranks), True
                position = self._start(position.luck)
            self._positions[row] = position
        return len(indices)

    def observe(self, step: Step) -> None:
        for row, position in enumerate(self._positions):
            arrays = self._encoding.arrays(position.view(), position.legal_actions)
            step.observation[row] = arrays["observation"]
            step.action_mask[row], step.seat[row] = arrays["action_mask"], position.seat

    def _start(self, luck: QuickLuck) -> PythonPosition:
        # Chance alone may end a very short match, which then has nothing to learn from.
        while (position := PythonPosition(self._game, self._game.start(), luck)).over:
            pass
        return position
