"""One player's houses, side by side."""

from functools import lru_cache

from arena_games.drawing import CHALK, GOLD, name_text, panel, part, text
from arena_games.three_little_pigs.drawing_art import (
    TILE_HEIGHT,
    TILE_WIDTH,
    majority_card,
    material_card,
    pig,
    tile,
    wolf,
)
from arena_games.three_little_pigs.pieces import House, Player

NEW_PLOT = "plot"

_INK = "#22302b"
_PITCH = 62
_ROOM = 400
_SKY_ABOVE = 46
_GRASS = 22


def house_part(seat: int, house: int) -> str:
    return f"house-{seat}-{house}"


@lru_cache(1024)
def street(
    seat: int,
    name: str,
    player: Player,
    height: int,
    *,
    active: bool,
    with_plot: bool,
    threatened: int | None,
    majorities: tuple[int, ...] = (),
    own: bool = False,
    over: bool = False,
) -> str:
    """Draws one player's houses.

    `with_plot` adds a place for a new house. `threatened` is the house that the wolf chose.
    `majorities` are the numbers of the player's 3-point cards. Once the match is `over`, the houses
    that score nothing are faded.
    """
    ground = height - _GRASS
    tallest = max((len(house.tiles) for house in player.houses), default=1)
    plots = max(1, len(player.houses) + with_plot)
    fitting = min(_ROOM / (plots * _PITCH), (ground - _SKY_ABOVE) / (tallest * TILE_HEIGHT))
    scale = round(min(1.3, fitting), 2)
    pitch = round(min(_ROOM / plots, 1.3 * _PITCH), 1)
    things = [_landscape(height), _nameplate(seat, name, player, majorities)]
    for number, house in enumerate(player.houses):
        middle = 10 + pitch * (number + 0.5)
        shapes = _house(seat, number, house, middle, ground, scale)
        things.append(f'<g opacity=".45">{shapes}</g>' if over and not house.finished else shapes)
        if number == threatened:
            things.append(_wolf_at(middle, ground))
    if with_plot:
        things.append(_plot(10 + pitch * (plots - 0.5), ground, scale))
    if active:
        things.append(
            f'<rect x="2" y="2" width="416" height="{height - 4}" rx="10" fill="none" '
            f'stroke="{GOLD}" stroke-width="4" pointer-events="none"/>'
            f'<path d="M1 14l8 9-8 9Z" fill="{_INK}"><title>To move</title></path>'
        )
    return panel(f"The houses of {name}", height, things, "own" if own else "half")


def _landscape(height: int) -> str:
    ground = height - _GRASS
    return (
        f'<rect x="1" y="1" width="418" height="{height - 2}" rx="11" fill="#d5e9ea"/>'
        f'<path d="M1 {ground}v-28q70-34 150-6t140-14q70-24 128 8v40Z" fill="#bbd9b8"/>'
        f'<path d="M1 {ground}h418v10q0 11-11 11H12q-11 0-11-11Z" fill="#3f7441"/>'
    )


def _nameplate(seat: int, name: str, player: Player, majorities: tuple[int, ...]) -> str:
    cards = [material_card(material) for material in player.rewards]
    cards += [majority_card(number) for number in majorities]
    return (
        pig(seat, 28, 24)
        + name_text(53, 30, name, 275 - 24 * len(cards), fill=_INK)
        + "".join(
            f'<g transform="translate({312 - 24 * n} 10)"><title>A reward card</title>{card}</g>'
            for n, card in enumerate(cards)
        )
        + text(408, 30, f"{player.score} pts", 18, fill=_INK, anchor="end", bold=True)
    )


def _house(seat: int, number: int, house: House, middle: float, ground: int, scale: float) -> str:
    width, storey = TILE_WIDTH * scale, TILE_HEIGHT * scale
    left, top = middle - width / 2, ground - storey * len(house.tiles)
    shapes = "".join(
        tile(piece, left, ground - storey * floor, scale)
        for floor, piece in enumerate(house.tiles, 1)
    )
    shapes += text(middle, ground + 15, str(number), 13, fill=CHALK, anchor="middle", bold=True)
    tiles = ", ".join(map(str, house.tiles)).replace("*", " with a flower pot")
    box = left - 5 * scale, top - 2, width + 10 * scale, ground - top + 18
    return part(house_part(seat, number), f"House {number}: {tiles}", box, shapes)


def _plot(middle: float, ground: int, scale: float) -> str:
    width = TILE_WIDTH * scale
    box = middle - width / 2, ground - width, width, width + 16
    shapes = (
        f'<rect x="{box[0]:g}" y="{box[1]:g}" width="{width:g}" height="{width:g}" rx="5" '
        'fill="#ffffff90"/>'
        + text(middle, ground - width / 2 + 9, "+", 28, fill=_INK, anchor="middle")
        + text(middle, ground + 15, "new", 13, anchor="middle", bold=True)
    )
    return part(NEW_PLOT, "A new house", box, shapes)


def _wolf_at(middle: float, ground: int) -> str:
    x, y = max(22, middle - 30), ground - 12
    disc = f'<circle cx="{x:g}" cy="{y}" r="19" fill="#1d2024" stroke="#fff" stroke-width="2"/>'
    return f"<g><title>The wolf blows here</title>{disc}{wolf(x, y, 0.75)}</g>"
