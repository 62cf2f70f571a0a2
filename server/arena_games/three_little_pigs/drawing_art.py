"""The shapes of The Three Little Pigs: tiles, dice, the spinner, pigs and the wolf.

A material shows in its texture as well as its colour.
"""

from math import cos, radians, sin

from arena_games.three_little_pigs.pieces import PILE_KINDS, SPINNER, Face, Material, Tile

TILE_WIDTH, TILE_HEIGHT = 44, 28
DIE_SIZE = 52

_INK = "#33261f"
_SCARVES = ("#2673b8", "#cc3f35", "#37874b", "#7a55b0", "#d99a12")
_SPINNER_RADIUS = 50

_TEXTURES = (
    '<pattern id="straw" width="9" height="14" patternUnits="userSpaceOnUse">'
    '<rect width="9" height="14" fill="#f2cf5b"/>'
    '<path d="M2 0l1 8M6 5l-1 9M8 0v4" stroke="#c2922a" fill="none"/></pattern>'
    '<pattern id="wood" width="22" height="7" patternUnits="userSpaceOnUse">'
    '<rect width="22" height="7" fill="#a9713f"/><path d="M0 6.5h22" stroke="#66401f"/>'
    '<path d="M3 3h9" stroke="#c69360"/></pattern>'
    '<pattern id="brick" width="11" height="11.2" patternUnits="userSpaceOnUse">'
    '<rect width="11" height="11.2" fill="#bd4535"/>'
    '<path d="M0 .5h11M0 6.1h11M3 .5v5.6M8.5 6.1v5.6" stroke="#efc9b4" fill="none"/></pattern>'
)
_WALL = '<rect width="44" height="28" fill="url(#{material})"/>'
_PARTS = {
    "door": _WALL + '<path d="M14 28V13a8 8 0 0 1 16 0v15Z" fill="#25606b"/>'
    '<circle cx="26" cy="18" r="1.4" fill="#f7e3a1" stroke="none"/>',
    "window": _WALL + '<rect x="13" y="5.5" width="18" height="17" rx="1.5" fill="#d9f1fb"/>'
    '<path d="M22 5.5v17M13 14h18"/>',
    "roof": '<path d="M-5 28L13 3h18l18 25Z" fill="url(#{material})"/>',
}
_POT = (
    '<path d="M0-7v-6" stroke="#27702f" stroke-width="1.8"/>'
    f'<g stroke="{_INK}" stroke-width=".8"><path d="M-5-7H5L3.5 0h-7Z" fill="#ee8a4a"/>'
    '<circle cy="-15" r="4.6" fill="#fff"/></g><circle cy="-15" r="2.2" fill="#e8347a"/>'
)
_WOLF = (
    '<path d="M-15-18l9 8H6l9-8 1 16 4 5-11 6-5 9h-8l-5-9-11-6 4-5Z" fill="#9aa3ad"/>'
    '<path d="M-5 4L0-2l5 6-1 14h-8Z" fill="#dfe3e7"/>'
    '<path d="M-12-4l8 3-5 2ZM12-4L4-1l5 2Z" fill="#ffd83d"/>'
    '<path d="M-3.5 11h7L0 16ZM-13-13l4 4-4 3ZM13-13l-4 4 4 3Z" fill="#20242a"/>'
)
_PIG = (
    '<g fill="#f6b1b4" stroke="#a85860" stroke-linejoin="round">'
    '<path d="M-12-4l-2-11 10 4ZM12-4l2-11-10 4Z"/><ellipse rx="13" ry="12"/>'
    '<ellipse cy="3.5" rx="6" ry="4.3" fill="#ec8f96"/></g>'
    f'<path d="M-5.5-3.5h.1M5.5-3.5h.1M-2 3.5h.1M2 3.5h.1" stroke="{_INK}" stroke-width="2.3" '
    'stroke-linecap="round"/>'
)
_CARD = f'<rect width="21" height="27" rx="3" fill="{{fill}}" stroke="{_INK}"/>'
_SYMBOLS = {
    "door": '<path d="M-11 15V-4a11 11 0 0 1 22 0v19ZM5 3h.1"/>',
    "window": '<path d="M-13-13h26v26h-26ZM0-13v26M-13 0h26"/>',
    "roof": '<path d="M-17 10L-7-10H7l10 20ZM-12 0h24"/>',
}


def _sector(number: int) -> str:
    (x0, y0), (x1, y1) = (
        (_SPINNER_RADIUS * sin(radians(turn)), -_SPINNER_RADIUS * cos(radians(turn)))
        for turn in (60 * number, 60 * number + 60)
    )
    return (
        f'<path d="M0 0L{x0:.1f} {y0:.1f}A50 50 0 0 1 {x1:.1f} {y1:.1f}Z" '
        f'fill="url(#{SPINNER[number]})" stroke="{_INK}"/>'
    )


DEFINITIONS = "<defs>{}{}</defs>".format(
    _TEXTURES,
    "".join(
        f'<g id="{name}" stroke-linejoin="round">{shapes}</g>'
        for name, shapes in (
            *(
                (
                    f"{material}-{part}",
                    f'<g stroke="{_INK}" stroke-width="1.2">'
                    f"{_PARTS[part].format(material=material)}</g>",
                )
                for material, part in PILE_KINDS
            ),
            *((f"face-{face}", shapes) for face, shapes in _SYMBOLS.items()),
            ("wolf", _WOLF),
            ("pot", _POT),
            ("pig", _PIG),
            ("spinner", '<circle r="54" fill="#f7f1e1"/>' + "".join(map(_sector, range(6)))),
        )
    ),
)


def _use(name: str, x: float, y: float, scale: float) -> str:
    return f'<use href="#{name}" transform="translate({x:g} {y:g}) scale({scale:g})"/>'


def tile(shown: Tile, x: float, y: float, scale: float = 1) -> str:
    """Draws a tile, placed by its top left corner."""
    shapes = _use(f"{shown.material}-{shown.part}", x, y, scale)
    return shapes + (pot(x + 37 * scale, y + 27.5 * scale, scale) if shown.has_pot else "")


def pot(x: float, y: float, scale: float = 1) -> str:
    """Draws a flower pot, placed by the middle of its foot."""
    return _use("pot", x, y, scale)


def material_card(material: Material) -> str:
    """Draws a 2-point card, with its top left corner at the origin."""
    return _CARD.format(fill=f"url(#{material})")


def majority_card(number: int) -> str:
    """Draws the card for most flower pots (0), most houses (1) or the tallest house (2)."""
    emblems = (
        pot(10.5, 23.5),
        '<path d="M2 21v-8l4-5 4 5v8Zm9 0v-8l4-5 4 5v8Z" fill="#bd4535"/>',
        '<path d="M6 24v-17l4.5-5 4.5 5v17Z" fill="#bd4535"/>',
    )
    return _CARD.format(fill="#fbf7ec") + emblems[number]


def wolf(x: float, y: float, scale: float = 1) -> str:
    return _use("wolf", x, y, scale)


def pig(seat: int, x: float, y: float) -> str:
    return f'<circle cx="{x}" cy="{y}" r="17" fill="{_SCARVES[seat]}"/>' + _use(
        "pig", x, y + 1, 0.9
    )


def die(face: Face | None, black: bool, x: float, y: float) -> str:
    """Draws a die, placed by its top left corner. None is a die that is being rolled."""
    body, ink = ("#1d2024", "#fff") if black else ("#fbf7ec", _INK)
    middle = x + DIE_SIZE / 2, y + DIE_SIZE / 2
    if face == "wolf":
        symbol = wolf(*middle, 1.05)
    else:
        blur = f'<path d="M{x + 14} {y + 26}a12 12 0 1 1 5 10m-9-14l4 5 5-4" opacity=".5"/>'
        shape = _use(f"face-{face}", *middle, 1) if face else blur
        symbol = (
            f'<g fill="none" stroke="{ink}" stroke-width="3" stroke-linecap="round">{shape}</g>'
        )
    return (
        f'<rect x="{x}" y="{y}" width="{DIE_SIZE}" height="{DIE_SIZE}" rx="10" fill="{body}" '
        f'stroke="#8d9a94"/>{symbol}'
    )


def spinner(stopped_on: Material | None, x: float, y: float) -> str:
    """Draws the spinner, placed by its centre."""
    needle = ""
    if stopped_on:
        turn = 60 * SPINNER.index(stopped_on) + 30 + 60 * (stopped_on == "straw")
        needle = (
            f'<path d="M-9 0L0-47L9 0Z" transform="translate({x} {y}) rotate({turn})" '
            'fill="#1d2024" stroke="#fff" stroke-width="2" stroke-linejoin="round"/>'
        )
    hub = f'<circle cx="{x}" cy="{y}" r="17" fill="#1d2024" stroke="#fff" stroke-width="2"/>'
    return _use("spinner", x, y, 1) + needle + hub + wolf(x, y, 0.62)
