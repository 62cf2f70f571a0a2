"""A game's drawing, or its text where it has none, and what it tells a newcomer."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from arena_games.drawing import Drawing
from arena_games.game import AnyGame

AnyDrawing = Drawing[Any, Any, Any]


@dataclass(frozen=True)
class Lesson:
    title: str
    goal: str
    #: Headings, each with a paragraph.
    rules: Sequence[tuple[str, str]]


class _Text(Drawing[Any, Any, Any]):
    def __init__(self, game: AnyGame) -> None:
        self._game = game

    def draw_view(self, view: Any, names: Sequence[str]) -> str:
        return _preformatted(self._game.describe_view(view), names)

    def draw_state(self, state: Any, names: Sequence[str]) -> str:
        return _preformatted(self._game.describe_state(state), names)


def _preformatted(position: str, names: Sequence[str]) -> str:
    seating = "\n".join(f"seat {seat} is {name}" for seat, name in enumerate(names))
    return f"<pre>{escape(seating)}\n\n{escape(position)}</pre>"


def drawing_of(game: AnyGame) -> AnyDrawing:
    return game.drawing() or _Text(game)


def lesson_of(game: AnyGame) -> Lesson:
    drawing = drawing_of(game)
    return Lesson(game.title, drawing.tell_goal(), drawing.tell_rules())
