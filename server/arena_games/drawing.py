"""What a game offers to be shown, and played by clicking, in the browser.

A picture is one or more `panel`s. The page lays them on a dark green cloth, two abreast where there
is room and one under another on a phone. They share one document, so one may `<use>` what another
defines. The page's security policy ignores `style`: paint with attributes such as `fill`.

Keep each thing on a line of its own. A replay stores a line only once, however often it is shown.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import Generic, Literal
from unicodedata import east_asian_width

from arena_games.type_variables import Action, State, View

#: At these widths, panels that share the cloth are drawn to the same scale.
HALF_WIDTH = 420
FULL_WIDTH = 850

CHALK = "#f7f1e1"
FAINT_CHALK = "#b9cfc2"
GOLD = "#f0c75e"


class Drawing(ABC, Generic[State, View, Action]):
    """A game's pictures, and the clicks that choose its actions.

    `names` are by seat. They come from strangers: write them with `text`, which escapes.
    """

    @abstractmethod
    def draw_view(self, view: View, names: Sequence[str]) -> str:
        """SVG of what one seat knows."""

    @abstractmethod
    def draw_state(self, state: State, names: Sequence[str]) -> str:
        """SVG of the whole position."""

    def narrate(
        self, state: State, action: Action, viewer: int | None, names: Sequence[str]
    ) -> str | None:
        """An action in the picture's terms, as `Game.narrate`. None: the game's words will do."""
        return None

    def recount(self, view: View, names: Sequence[str]) -> list[tuple[int | None, str]]:
        """Tells a person who plays who did what so far (None is chance), oldest first."""
        return []

    def draw_interlude(self, before: View, view: View, names: Sequence[str]) -> str | None:
        """What a person should see between two of their turns, such as a round's scoring."""
        return None

    def parts(self, view: View, action: Action) -> tuple[str, ...]:
        """The `part`s that a person clicks, in any order, to choose a legal action.

        The page then offers a button for each action that consists of just the clicked parts. An
        action without parts has its button from the start.
        """
        return ()

    def caption(self, view: View, action: Action, names: Sequence[str]) -> str | None:
        """The words on a legal action's button. None: the action's text."""
        return None

    def prompt(self, view: View) -> str:
        """Tells the person who is to move what to click."""
        return "Choose a move."


def panel(
    title: str, height: int, things: Iterable[str], size: Literal["half", "minor", "full"] = "half"
) -> str:
    """An `<svg>`, `HALF_WIDTH` or `FULL_WIDTH` across. `title` is for screen readers.

    A minor panel is a half that a phone draws smaller.
    """
    width = FULL_WIDTH if size == "full" else HALF_WIDTH
    opening = (
        f'<svg class="{size}" viewBox="0 0 {width} {height}" role="group" '
        f'aria-label="{escape(title)}">'
    )
    return "\n".join((opening, *things, "</svg>"))


def part(name: str, title: str, box: tuple[float, float, float, float], shapes: str) -> str:
    """Shapes that can be clicked, within (x, y, width, height). Equal things share a name."""
    x, y, width, height = box
    return (
        f'<g data-part="{escape(name)}"><title>{escape(title)}</title>{shapes}'
        f'<rect class="halo" x="{x - 2:g}" y="{y - 2:g}" width="{width + 4:g}" '
        f'height="{height + 4:g}" rx="8" fill="none"/></g>'
    )


@lru_cache(4096)
def text(
    x: float,
    y: float,
    words: str,
    size: int = 15,
    *,
    fill: str = CHALK,
    anchor: str = "start",
    bold: bool = False,
) -> str:
    weight = 700 if bold else 500
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{size}" font-weight="{weight}" fill="{fill}" '
        f'text-anchor="{anchor}">{escape(words)}</text>'
    )


@lru_cache(256)
def shortened(name: str, columns: int) -> str:
    """The name, cut to about the width of so many Latin letters."""
    used = 0.0
    for place, letter in enumerate(name):
        used += 1.7 if east_asian_width(letter) in "WF" else 1.3 if letter.isupper() else 1
        if used > columns:
            return name[: place - 1] + "…"
    return name
