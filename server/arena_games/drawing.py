"""What a game offers to be shown, explained, and played by clicking, in the browser.

A picture is one or more `panel`s. The page lays them on a dark green cloth, two abreast where there
is room and one under another on a phone. They share one document, so one may `<use>` what another
defines. The page's security policy ignores `style`: paint with attributes such as `fill`.

Keep each thing on a line of its own. A replay stores a line only once, however often it is shown.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import Generic, Literal, NamedTuple
from unicodedata import east_asian_width

from arena_games.type_variables import Action, State, View

#: At these widths, panels that share the cloth are drawn to the same scale.
HALF_WIDTH = 420
FULL_WIDTH = 850

CHALK = "#f7f1e1"
FAINT_CHALK = "#b9cfc2"
GOLD = "#f0c75e"

#: In the units of a name's size, a little more than a bold letter's mean width.
_LETTER_WIDTH = 0.6
_SMALLEST_NAME = 13
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


class Explanation(NamedTuple):
    """A kind of action, as a newcomer is told of it."""

    name: str
    words: str
    #: A `part` that stands for the kind. Clicking it is optional, and leaves only such actions.
    part: str | None = None


class ScorePart(NamedTuple):
    points: int
    #: What they are for: "the tallest house".
    source: str


class Option(NamedTuple):
    """One of the game's options, as a form offers it."""

    name: str
    label: str
    #: What an empty field stands for, as a value or in words. False makes it a tick box.
    default: object = ""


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
        """Who did what so far (None is chance), oldest first: `moves` in the JSON of play."""
        return []

    def draw_interlude(self, before: View, view: View, names: Sequence[str]) -> str | None:
        """A picture from between two of a person's turns: `interlude` in the JSON of play."""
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

    def tell_goal(self) -> str:
        """How the game is won, in a sentence or two."""
        return ""

    def tell_rules(self) -> Sequence[tuple[str, str]]:
        """The rules for a newcomer, as headings with a short paragraph each."""
        return ()

    def offer_options(self) -> Sequence[Option]:
        """Labels for the game's options. One that is left out is offered under its name."""
        return ()

    def explain_action(self, view: View, action: Action) -> Explanation | None:
        """What a legal action does. Actions of one kind share their explanation."""
        return None

    def is_public(self, action: Action) -> bool:
        """Whether every seat may read the action's text."""
        return False

    def tell_consequences(self, before: View, view: View, names: Sequence[str]) -> Sequence[str]:
        """Sentences on what followed by itself from the one move between two views."""
        return ()

    def pauses_at(self, view: View) -> bool:
        """Whether play waits here until the person has had a look, as at a round's scoring."""
        return False

    def tell_why_first(self, view: View, seats: Sequence[int]) -> str | None:
        """The rule that put the best of these seats first in a finished match.

        It follows "wins" or "share first place": "with four geishas". The other seats have
        forfeited. Everyone reads it, so it holds no secret. None: the scores will do.
        """
        return None

    def score_parts(self, view: View, seat: int) -> Sequence[ScorePart]:
        """What adds up to a seat's final score. Everyone reads it, so it holds no secret."""
        return ()


def panel(
    title: str,
    height: int,
    things: Iterable[str],
    size: Literal["half", "minor", "own", "full"] = "half",
) -> str:
    """An `<svg>`, `HALF_WIDTH` or `FULL_WIDTH` across. `title` is for screen readers.

    Minor and own panels are halves: a phone draws the first smaller, and keeps the second in sight.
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


@lru_cache(1024)
def name_text(
    x: float,
    y: float,
    name: str,
    width: int,
    size: int = 18,
    *,
    fill: str = CHALK,
    anchor: str = "start",
) -> str:
    """Writes a name within a width: smaller if it must be, and only then shortened."""
    room = width / _LETTER_WIDTH
    size = max(_SMALLEST_NAME, min(size, int(room / max(1, _columns(name)))))
    return text(x, y, shortened(name, int(room / size)), size, fill=fill, anchor=anchor, bold=True)


@lru_cache(256)
def shortened(name: str, columns: int) -> str:
    """The name, cut to about the width of so many Latin letters.

    The middle goes, because versions of one bot differ at the end.
    """
    shown, kept = name, min(len(name), columns)
    while _columns(shown) > columns and kept > 2:
        kept -= 1
        shown = f"{name[: kept - kept // 2]}…{name[-(kept // 2) :]}"
    return shown


def _columns(words: str) -> float:
    return sum(
        1.7 if east_asian_width(letter) in "WF" or letter in "mwMW…" else 1 + 0.3 * letter.isupper()
        for letter in words
    )


def listed(things: Sequence[str]) -> str:
    """Joins words as a sentence does: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(things[:-1]), *things[-1:])))


def in_words(number: int) -> str:
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else str(number)
