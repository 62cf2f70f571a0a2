"""What the players share: the piles, the dice and the spinner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena_games.drawing import FAINT_CHALK, GOLD, name_text, panel, part, text
from arena_games.three_little_pigs import drawing_art as art
from arena_games.three_little_pigs.pieces import (
    COST,
    DICE,
    MATERIALS,
    Dice,
    Material,
    Part,
    Pile,
)
from arena_games.three_little_pigs.view import View

_HEIGHT = 214
_MAT = f'<rect x="1" y="1" width="418" height="{_HEIGHT - 2}" rx="11" fill="#00000038"/>'


class Throw(NamedTuple):
    """The latest roll and what the spinner made of it. The rules forget both as a turn ends."""

    seat: int = 0
    dice: Dice = ()
    spin: Material | None = None


def pile_part(material: Material, piece: Part) -> str:
    return f"pile-{material}-{piece}"


def die_part(place: int) -> str:
    return f"die-{place}"


@lru_cache(256)
def piles_panel(piles: tuple[Pile, ...], stacks: tuple[str, ...], piles_to_end: int) -> str:
    """Draws the piles. `stacks` is the secret order of the pots, or empty."""
    empty = sum(not pile.tiles_left for pile in piles)
    ending = f"{empty} of {piles_to_end} empty to end"
    things = [
        art.DEFINITIONS,
        _MAT,
        text(14, 27, "Piles", 18, bold=True),
        text(406, 27, ending, 14, fill=FAINT_CHALK, anchor="end"),
    ]
    for row, material in enumerate(MATERIALS):
        things.append(text(14, 64 + 57 * row, material.capitalize(), 15, bold=True))
        things.append(text(14, 81 + 57 * row, f"{COST[material]} dice", 13, fill=FAINT_CHALK))
    for number, pile in enumerate(piles):
        known = stacks[number] if stacks else "01"[pile.top_has_pot].ljust(pile.tiles_left, "?")
        row, column = divmod(number, 3)
        things.append(_pile(pile, known, 76 + 112 * column, 41 + 57 * row))
    return panel("The piles", _HEIGHT, things)


def _pile(pile: Pile, pots: str, x: int, y: int) -> str:
    title = f"{pile.material.capitalize()} {pile.part}s: {pile.tiles_left} left"
    shapes = f'<rect x="{x}" y="{y}" width="105" height="50" rx="7" fill="#ffffff14"/>'
    if pile.top is None:
        shapes += text(x + 52, y + 30, "empty", 14, fill=FAINT_CHALK, anchor="middle")
    else:
        shapes += art.tile(pile.top, x + 10, y + 8, 1.15)
        shapes += text(x + 87, y + 25, f"×{pile.tiles_left}", 15, anchor="middle", bold=True)
        for depth, pot in enumerate(pots):
            paint = {"1": 'fill="#ff7fb0" r="3.4"', "0": f'fill="{FAINT_CHALK}" r="1.6"'}
            unknown = f'fill="none" stroke="{FAINT_CHALK}" r="2.2"'
            shapes += (
                f'<circle cx="{x + 75 + 7.5 * depth}" cy="{y + 37}" {paint.get(pot, unknown)}/>'
            )
        title += f", {pile.pots_left} with a flower pot"
        if "1" in pots:
            places = ", ".join(str(depth) for depth, pot in enumerate(pots, 1) if pot == "1")
            title += f" (from the top: {places})"
    return part(pile_part(pile.material, pile.part), title, (x, y, 105, 50), shapes)


def dice_panel(view: View, throw: Throw, names: Sequence[str]) -> str:
    turn = view.turns_played + bool(view.dice)
    who = names[view.active_seat if view.dice else throw.seat]
    things = [
        _MAT,
        name_text(14, 27, who if throw.dice else "Dice", 310),
        text(406, 27, f"Turn {turn}" if turn else "", 14, fill=FAINT_CHALK, anchor="end"),
        *_dice(view, throw),
        text(14, 197, _doing(view, throw), 16, fill=GOLD, bold=True),
    ]
    spin = None if view.dice else throw.spin
    faded = "" if spin or view.phase in ("blow", "spin") else ' opacity=".7"'
    things.append(f"<g{faded}><title>The wolf's spinner</title>{art.spinner(spin, 342, 108)}</g>")
    return panel("The dice", _HEIGHT, things)


def _dice(view: View, throw: Throw) -> Iterator[str]:
    rolling = view.pending.dice if view.pending and view.pending.kind == "reroll" else ()
    unspent = Counter(view.unspent)
    for place, sides in enumerate(DICE):
        face = throw.dice[place] if throw.dice and place not in rolling else None
        black = "wolf" in sides
        x, y = (36 + 76 * place, 47) if black else (74 + 76 * (place - 3), 115)
        shapes = art.die(face, black, x, y)
        if view.phase == "build" and face is not None:
            unspent[face] -= 1
            shapes = shapes if unspent[face] >= 0 else f'<g opacity=".3">{shapes}</g>'
        title = f"{'Black' if black else 'White'} die {place}: {face or 'rolling'}"
        yield part(die_part(place), title, (x, y, art.DIE_SIZE, art.DIE_SIZE), shapes)


def _doing(view: View, throw: Throw) -> str:
    if view.phase == "over":
        return "The match is over"
    if not view.dice:
        if throw.spin:
            return f"The spinner stops on {throw.spin}"
        return "The turn is over" if throw.dice else "Ready to roll"
    return {
        "roll": "Rolling again",
        "reroll": "One reroll left" if view.rerolls_left == 1 else "Two rerolls left",
        "build": "Building",
        "blow": "The wolf picks a house",
        "spin": "The wolf huffs and puffs",
    }[view.phase]
