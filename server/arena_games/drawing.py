"""What a game offers to be shown in the browser."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic

from arena_games.game import Action, State, View


class Drawing(ABC, Generic[State, View, Action]):
    @abstractmethod
    def draw_view(self, view: View, names: Sequence[str]) -> str:
        """SVG of what one seat knows."""

    @abstractmethod
    def draw_state(self, state: State, names: Sequence[str]) -> str:
        """SVG of the whole position."""
