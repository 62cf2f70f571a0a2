"""Actions, the players' and chance's, and their text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Final, Literal, Self

from arena_games.game import MalformedActionError
from arena_games.three_little_pigs.pieces import Dice, Face, Material, Part

Kind = Literal["reroll", "stop", "build", "done", "blow", "piles", "roll", "spin"]

LETTERS: Final[dict[Face, str]] = {"door": "D", "window": "W", "roof": "R", "wolf": "X"}
_FACES: Final = {letter: face for face, letter in LETTERS.items()}

_HOUSE = "(?:[12]?[0-9])"
_GRAMMAR: Final = re.compile(
    "reroll (?=.)0?1?2?3?4?|stop"
    f"|build (?:straw|wood|brick) (?:(?:door|window) (?:new|{_HOUSE})|roof {_HOUSE})|done"
    f"|blow [0-4] {_HOUSE}"
    "|piles(?: [01]{4}){9}|roll [DWRX]{3}[DWR]{2}|spin (?:straw|wood|brick)"
)


class Action(str):
    """An action is its own text, with the parts as attributes: `Action("build wood door new")`.

    It equals that text, so a bot may test `action == "stop"`. Each kind has only its own
    attributes.
    """

    kind: Kind
    #: The same, as a plain `str`.
    text: str
    #: reroll: the places of the dice to roll again.
    dice: tuple[int, ...]
    #: build, spin
    material: Material
    #: build
    part: Part
    #: build, blow: the place among its owner's houses. None starts a new house.
    house: int | None
    #: blow: the owner of the house.
    seat: int
    #: roll: all five faces afterwards.
    faces: Dice
    #: piles: each pile from the top, with "1" for a tile that shows a flower pot.
    stacks: tuple[str, ...]

    def __new__(cls, text: str) -> Self:
        if not _GRAMMAR.fullmatch(text):
            raise MalformedActionError(f"{text!r} is not an action of The Three Little Pigs")
        action = super().__new__(cls, text)
        kind, *words = text.split()
        vars(action).update(_attributes(kind, words), kind=kind, text=str(text))
        return action

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an action cannot be changed")

    def __repr__(self) -> str:
        return f"Action({self.text!r})"


def _attributes(kind: str, words: list[str]) -> dict[str, Any]:
    match kind:
        case "reroll":
            return {"dice": tuple(map(int, words[0]))}
        case "build":
            house = None if words[2] == "new" else int(words[2])
            return {"material": words[0], "part": words[1], "house": house}
        case "blow":
            return {"seat": int(words[0]), "house": int(words[1])}
        case "piles":
            return {"stacks": tuple(words)}
        case "roll":
            return {"faces": tuple(_FACES[letter] for letter in words[0])}
        case "spin":
            return {"material": words[0]}
    return {}


#: `Action(text)`, but made once. There are about 1,000 actions apart from the shuffles.
parse: Final = lru_cache(4096)(Action)

STOP: Final = parse("stop")
DONE: Final = parse("done")


def reroll(dice: Iterable[int]) -> Action:
    return parse("reroll " + "".join(map(str, dice)))


@lru_cache(512)
def build(material: Material, part: Part, house: int | None) -> Action:
    return parse(f"build {material} {part} {'new' if house is None else house}")


def blow(seat: int, house: int) -> Action:
    return parse(f"blow {seat} {house}")


def shuffle(stacks: Iterable[str]) -> Action:
    return Action("piles " + " ".join(stacks))


@lru_cache(1024)
def roll(faces: Dice) -> Action:
    return parse("roll " + "".join([LETTERS[face] for face in faces]))


def spin(material: Material) -> Action:
    return parse(f"spin {material}")
