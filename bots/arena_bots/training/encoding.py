"""How a game's views and actions become arrays of a fixed size."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, Generic, NamedTuple, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import NDArray

from arena_games.game import Action, View


class Arrays(TypedDict):
    observation: NDArray[np.float32]
    #: 1 for each legal action's number.
    action_mask: NDArray[np.int8]


class Part(NamedTuple):
    """A named stretch of the observation array."""

    name: str
    #: The greatest value of each of its elements. The least is 0.
    high: Sequence[int]


class Encoding(ABC, Generic[View, Action]):
    """A game's observation array and action space.

    They are made from a view alone, so a policy cannot learn from what its seat would not see.
    """

    def __init__(self, parts: Sequence[Part], action_names: Sequence[str]) -> None:
        #: The action space: an action's number is its place here.
        self.action_names = tuple(action_names)
        #: The greatest value of each element. Divide by it to scale an observation to 0..1.
        self.high = np.array([high for part in parts for high in part.high], np.float32)
        ends = accumulate(len(part.high) for part in parts)
        #: Where each part lies in the observation array.
        self.slices = {
            part.name: slice(end - len(part.high), end)
            for part, end in zip(parts, ends, strict=True)
        }
        self._numbers = {name: number for number, name in enumerate(self.action_names)}

    @abstractmethod
    def values(self, view: View) -> Mapping[str, Sequence[float]]:
        """Each part's elements, by its name. Those left off the end of a part are 0."""

    @abstractmethod
    def action_name(self, view: View, action: Action) -> str:
        """Which of `action_names` a legal action is."""

    def arrays(self, view: View, legal_actions: Sequence[Action]) -> Arrays:
        observation = np.zeros(len(self.high), np.float32)
        for name, values in self.values(view).items():
            observation[self.slices[name]][: len(values)] = values
        mask = np.zeros(len(self.action_names), np.int8)
        mask[self.numbers_of(view, legal_actions)] = 1
        return {"observation": observation, "action_mask": mask}

    def index_of(self, view: View, legal_actions: Sequence[Action], number: SupportsIndex) -> int:
        """The place among the legal actions of the action with this number."""
        number, numbers = operator.index(number), self.numbers_of(view, legal_actions)
        if number in numbers:
            return numbers.index(number)
        raise ValueError(self.why_illegal(number))

    def why_illegal(self, number: int) -> str:
        if not 0 <= number < len(self.action_names):
            return f"actions are numbered 0 to {len(self.action_names) - 1}, not {number}"
        return (
            f"action {number} ({self.action_names[number]}) is not legal here: "
            "choose one whose action_mask is 1"
        )

    def numbers_of(self, view: View, legal_actions: Sequence[Action]) -> list[int]:
        return [self._numbers[self.action_name(view, action)] for action in legal_actions]


AnyEncoding = Encoding[Any, Any]
