"""The shapes of Hanamikoji: items, cards, geishas and markers, each defined once and then used."""

from arena_games.drawing import GOLD, text
from arena_games.hanamikoji.cards import CHARM, GEISHAS, NAMES

CARD_WIDTH, CARD_HEIGHT = 50, 70
GEISHA_WIDTH, GEISHA_HEIGHT = 90, 156

_INK = "#241d22"
_FAINT_INK = "#6b6066"
_PAPER = "#fbf5e6"
_COLOURS = ("#7a55b0", "#b07d0a", "#cc3f35", "#2673b8", "#d2661a", "#37874b", "#c9457f")
_TINTS = ("#e6dcf4", "#f8ebc0", "#f9dcd5", "#d5e7f6", "#fbe1c8", "#d9edd6", "#fadbe7")

# Each item fills 40 by 40 around the origin. It takes its fill and stroke from what uses it.
_ITEMS = (
    # flute
    f'<g transform="rotate(-48)"><rect x="-23" y="-4" width="46" height="8" rx="3"/>'
    f'<path d="M-17-4v8M18-4v8" stroke="{_PAPER}"/><path d="M-11 0h.1M0 0h.1M6 0h.1M12 0h.1" '
    f'stroke="{_PAPER}" stroke-width="3.4"/></g><path d="M-10 15q7 0 9 5" fill="none"/>',
    # scroll
    f'<rect x="-12" y="-13" width="24" height="26" fill="{_PAPER}"/>'
    '<path d="M-6-7v10M0-7v14M6-7v7" fill="none"/>'
    '<path d="M-15-15h30M-15 15h30" stroke-width="5.5"/>',
    # fan
    '<path d="M0 15L-20-5A28 28 0 0 1 20-5Z" stroke="none"/>'
    f'<path d="M0 15L-11-11M0 15V-14M0 15L11-11M-8 7Q0 0 8 7" stroke="{_PAPER}" '
    'stroke-width="1.2" fill="none"/><circle cy="15" r="2"/>',
    # umbrella
    '<g transform="rotate(16)"><path d="M-20 0Q-12-13 0-16Q12-13 20 0Q0 5-20 0Z" stroke="none"/>'
    f'<path d="M0-16L-11 2M0-16V3M0-16L11 2" stroke="{_PAPER}" stroke-width="1.2"/>'
    '<path d="M0-19v3M0 3v17" stroke-width="2.6"/></g>',
    # shamisen
    '<g transform="rotate(38)"><path d="M0-23V5" stroke-width="3.6"/>'
    '<path d="M-6-21l6 1M6-18l-6 1M-6-14l6 1"/>'
    f'<rect x="-9" y="4" width="18" height="18" rx="5" fill="{_PAPER}" stroke-width="3"/>'
    '<path d="M-1.5 4v12M1.5 4v12M-4 16h8" stroke-width="1.1"/></g>',
    # tea set
    '<path d="M-13-5Q-3-26 7-5" fill="none"/><ellipse cx="-3" cy="4" rx="12" ry="10"/>'
    '<path d="M8 3l9-7" stroke-width="4"/><circle cx="-3" cy="-8" r="1.5"/>'
    f'<path d="M-14 3h22" stroke="{_PAPER}" stroke-width="1.3"/>'
    f'<path d="M8 9h12q0 9-6 9t-6-9Z" fill="{_PAPER}"/>',
    # hairpin
    '<path d="M4-6L-17 15M6-4L-11 19M12-3v9M17-6v17" fill="none"/>'
    '<path d="M8-16h.1M14.5-11.5h.1M12-4h.1M4-4h.1M1.5-11.5h.1" stroke-width="8.5"/>'
    f'<circle cx="8" cy="-9.5" r="3" fill="{_PAPER}" stroke="none"/>'
    '<circle cx="12" cy="8" r="1.5"/><circle cx="17" cy="13" r="1.5"/>',
)


def _item(geisha: int, x: float, y: float, scale: float) -> str:
    colour = _COLOURS[geisha]
    return (
        f'<use href="#item-{geisha}" transform="translate({x:g} {y:g}) scale({scale:g})" '
        f'fill="{colour}" stroke="{colour}" stroke-width="1.8" stroke-linecap="round" '
        'stroke-linejoin="round"/>'
    )


def _card(geisha: int) -> str:
    return (
        f'<rect width="50" height="70" rx="6" fill="{_PAPER}" stroke="#00000055"/>'
        f'<path d="M0 20V6q0-6 6-6h38q6 0 6 6v14Z" fill="{_COLOURS[geisha]}"/>'
        + text(25, 16, str(CHARM[geisha]), 17, fill="#fff", anchor="middle", bold=True)
        + _item(geisha, 26, 41, 0.86)
        + text(10, 66, f"#{geisha}", 10, fill=_FAINT_INK)
    )


def _geisha(geisha: int) -> str:
    colour, tint = _COLOURS[geisha], _TINTS[geisha]
    tilt = (-7, 5, -3, 7, -5, 3, -6)[geisha]
    return (
        f'<rect width="90" height="156" rx="9" fill="{tint}"/>'
        '<circle cx="47" cy="62" r="36" fill="#fff" opacity=".6"/>'
        # Kimono, collar and sash.
        f'<path d="M13 122Q14 84 36 76h20Q78 84 79 122Z" fill="{colour}"/>'
        f'<path d="M39 70h14v9l-7 9-7-9Z" fill="#f3e6dc"/>'
        f'<path d="M37 76l9 14M55 76L39 101" stroke="{_PAPER}" stroke-width="3.5" fill="none"/>'
        f'<path d="M29 101h34v15H29Z" fill="{_INK}"/><path d="M29 108.5h34" stroke="{GOLD}" '
        'stroke-width="2"/><path d="M28 92l-2 30M64 92l2 30" stroke="#00000033" fill="none"/>'
        f'<path d="M24 96h.1M20 111h.1M68 94h.1M60 86h.1" stroke="{tint}" stroke-width="4" '
        'stroke-linecap="round"/>'
        # Hair, face and ornament.
        f'<g transform="rotate({tilt} 46 72)"><path d="M28 24l38 13M64 22L30 38" stroke="#b98a2c" '
        f'stroke-width="2" stroke-linecap="round"/><g fill="{_INK}">'
        '<ellipse cx="46" cy="31" rx="11" ry="9"/><ellipse cx="46" cy="51" rx="21" ry="17"/></g>'
        '<path d="M33 55Q41 52 46 45Q51 52 59 55Q59 73 46 75Q33 73 33 55Z" fill="#fffaf3"/>'
        f'<path d="M37 60q3 2.5 6 0M49 60q3 2.5 6 0" stroke="{_INK}" stroke-width="1.3" '
        'stroke-linecap="round" fill="none"/><ellipse cx="46" cy="68.5" rx="2.4" ry="1.6" '
        f'fill="#c62f2f"/><circle cx="61" cy="43" r="5" fill="{colour}" stroke="{_PAPER}"/>'
        f'<circle cx="61" cy="43" r="1.6" fill="{GOLD}"/></g>'
        f'<path d="M0 122h90v25q0 9-9 9H9q-9 0-9-9Z" fill="{_PAPER}"/>'
        + text(45, 138, NAMES[geisha], 15, fill=_INK, anchor="middle", bold=True)
        + text(6, 152, f"#{geisha}", 10, fill=_FAINT_INK)
        + f'<circle cx="15" cy="15" r="12" fill="{colour}"/>'
        + text(15, 21, str(CHARM[geisha]), 17, fill="#fff", anchor="middle", bold=True)
        + f'<circle cx="72" cy="108" r="16" fill="{_PAPER}" stroke="{colour}"/>'
        + _item(geisha, 72, 108, 0.58)
    )


def _blossom(fill: str) -> str:
    return "".join(
        f'<path d="M0 0Q-6-6-2.5-10L0-8L2.5-10Q6-6 0 0" transform="rotate({turn})" fill="{fill}"/>'
        for turn in range(0, 360, 72)
    )


_BACK = (
    '<rect width="50" height="70" rx="6" fill="#7d2630" stroke="#00000066"/>'
    f'<rect x="4" y="4" width="42" height="62" rx="3" fill="none" stroke="{GOLD}" opacity=".55"/>'
    f'<g transform="translate(25 35) scale(1.2)" opacity=".8">{_blossom(GOLD)}</g>'
)
_MARKER = f'<circle r="14" fill="{GOLD}" stroke="#7a5510" stroke-width="2"/>{_blossom("#8c2a2a")}'

DEFINITIONS = "<defs>{}</defs>".format(
    "".join(
        f'<g id="{name}">{shapes}</g>'
        for name, shapes in (
            *((f"item-{geisha}", _ITEMS[geisha]) for geisha in GEISHAS),
            *((f"card-{geisha}", _card(geisha)) for geisha in GEISHAS),
            *((f"geisha-{geisha}", _geisha(geisha)) for geisha in GEISHAS),
            ("card-back", _BACK),
            ("marker", _MARKER),
        )
    )
)


def card(geisha: int | None, x: float, y: float, scale: float = 1) -> str:
    """Draws a card, face down for None, placed by its top left corner."""
    face = "back" if geisha is None else geisha
    return f'<use href="#card-{face}" transform="translate({x:g} {y:g}) scale({scale:g})"/>'


def portrait(geisha: int, x: float, y: float) -> str:
    return f'<use href="#geisha-{geisha}" x="{x:g}" y="{y:g}"/>'


def marker(x: float, y: float, scale: float = 1) -> str:
    return f'<use href="#marker" transform="translate({x:g} {y:g}) scale({scale:g})"/>'
