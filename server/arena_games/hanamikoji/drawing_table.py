"""Where things lie on a table of Hanamikoji."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena_games.drawing import CHALK, FAINT_CHALK, GOLD, name_text, panel, part, text
from arena_games.game import OVER
from arena_games.hanamikoji.actions import CARDS_SPENT, COMPETE, DISCARD, SECRET, Action, Kind
from arena_games.hanamikoji.cards import CHARM, GEISHAS, ITEMS, NAMES, Cards, Counts, Favour, digits
from arena_games.hanamikoji.drawing_art import (
    CARD_HEIGHT,
    CARD_WIDTH,
    DEFINITIONS,
    GEISHA_HEIGHT,
    GEISHA_WIDTH,
    card,
    marker,
    portrait,
)
from arena_games.hanamikoji.drawing_lesson import ACTIONS, tile_part
from arena_games.hanamikoji.drawing_words import spoken
from arena_games.hanamikoji.rules import charm_of

#: None is a card that lies face down.
Faces = tuple[int | None, ...]

_SEAT_HEIGHT = 122
_MIDDLE_HEIGHT = 352
_GEISHA_TOP = (_MIDDLE_HEIGHT - GEISHA_HEIGHT) / 2
_SIDE_CENTRE = 780


class Place(NamedTuple):
    """What lies before one seat."""

    seat: int
    hand: Faces
    secret: Faces
    discards: Faces
    placed: Counts
    unused: tuple[Kind, ...]


class Scene(NamedTuple):
    far: Place
    near: Place
    actor: int
    round: int
    #: From the top.
    pile: Faces
    removed: int | None
    offer: Action | None
    favour: Favour

    @property
    def scored(self) -> bool:
        return self.round > 0 and self.actor < 0


def hand_part(geisha: int) -> str:
    return f"hand-{geisha}"


def offer_part(cards: Cards) -> str:
    return f"offer-{digits(cards)}"


def draw_scene(scene: Scene, names: Sequence[str]) -> str:
    middle = [DEFINITIONS, *_geishas(scene), *_stock(scene), *_offer(scene)]
    return "\n".join(
        (
            _hand(scene, scene.far, names),
            _actions(scene, scene.far, names),
            panel("The geishas", _MIDDLE_HEIGHT, middle, "full"),
            _hand(scene, scene.near, names),
            _actions(scene, scene.near, names),
        )
    )


def _mat(active: bool = False) -> str:
    edge = f' stroke="{GOLD}" stroke-width="2"' if active else ""
    return f'<rect x="1" y="1" width="418" height="120" rx="11" fill="#00000038"{edge}/>'


def _titled(title: str, shapes: str) -> str:
    return f"<g><title>{title}</title>{shapes}</g>"


def _named(faces: Faces) -> str:
    known = tuple(face for face in faces if face is not None)
    return spoken(known) if known else "face down"


def _hand(scene: Scene, place: Place, names: Sequence[str]) -> str:
    active, name = scene.actor == place.seat, names[place.seat]
    held = scene.favour.count(place.seat)
    standing = f"{charm_of(scene.favour, place.seat)} charm · {held} geisha{'s' * (held != 1)}"
    things = [
        _mat(active),
        f'<path d="M14 15l10 6-10 6Z" fill="{GOLD}"><title>To move</title></path>' * active,
        name_text(30 if active else 14, 27, name, 215),
        text(406, 27, standing, 15, fill=FAINT_CHALK, anchor="end"),
    ]
    for number, face in enumerate(place.hand):
        x, y = 14 + number * 57, 42
        shapes = card(face, x, y)
        if face is not None and place is scene.near:
            things.append(part(hand_part(face), ITEMS[face], (x, y, 50, CARD_HEIGHT), shapes))
        else:
            things.append(_titled(_named((face,)), shapes))
    if scene.scored:
        things += _gains(scene, place)
    return panel(f"The hand of {name}", _SEAT_HEIGHT, things)


def _gains(scene: Scene, place: Place) -> Iterator[str]:
    """Draws, where the hand was, the geishas that the seat holds after scoring."""
    other = scene.far if place is scene.near else scene.near
    held = [geisha for geisha in GEISHAS if scene.favour[geisha] == place.seat]
    for number, geisha in enumerate(held):
        x, own, others = 14 + number * 57, place.placed[geisha], other.placed[geisha]
        how = f"won {own}\N{EN DASH}{others}" if own > others else "kept"
        shapes = card(geisha, x + 6, 42, 0.76) + text(
            x + 25, 112, how, 12, fill=GOLD, anchor="middle"
        )
        yield _titled(f"{NAMES[geisha]}: {how}", shapes)


def _actions(scene: Scene, place: Place, names: Sequence[str]) -> str:
    things = [_mat()]
    for number, kind in enumerate(CARDS_SPENT):
        x, used = 11 + number * 101, kind not in place.unused
        middle = x + 47.5
        if used:
            tile = 'fill="none" stroke="#ffffff40" stroke-dasharray="4 4"'
            faces = {SECRET: place.secret, DISCARD: place.discards}.get(kind, ())
            inside = _fan(faces, middle) or (
                f'<path d="M{middle - 13} 50l9 10 18-22" fill="none" stroke="{FAINT_CHALK}" '
                'stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/>'
            )
            state = f"used, {_named(faces)}" if faces else "used"
        else:
            # The far seat's tiles are never pressed, so they do not look like buttons.
            tile = 'fill="#ffffff14"' if place is scene.far else 'fill="#ead9b0"'
            inside, state = _pictogram(kind, middle), "unused"
        label, pressable = ACTIONS[kind].name, place is scene.near and not used
        shapes = f'<rect x="{x}" y="11" width="95" height="100" rx="9" {tile}/>{inside}' + text(
            middle, 102, label, 15, fill="#3a2a18" if pressable else FAINT_CHALK, anchor="middle"
        )
        if pressable:
            about = f"{label}: {ACTIONS[kind].words}"
            things.append(part(tile_part(kind), about, (x, 11, 95, 100), shapes))
        else:
            things.append(_titled(f"{label}: {state}", shapes))
    return panel(f"The actions of {names[place.seat]}", _SEAT_HEIGHT, things, "minor")


def _fan(faces: Faces, middle: float) -> str:
    left = middle - 21.5 * len(faces)
    return "".join(card(face, left + 43 * n + 0.5, 21, 0.84) for n, face in enumerate(faces))


def _pictogram(kind: Kind, middle: float) -> str:
    """A little card for each that the action spends: dark if it stays hidden."""
    offsets = {1: (0,), 2: (-11, 11), 3: (-22, 0, 22), 4: (-29, -14, 14, 29)}[CARDS_SPENT[kind]]
    fill = "#7d2630" if kind in (SECRET, DISCARD) else CHALK
    cards = "".join(
        f'<rect x="{middle + offset - 10}" y="34" width="20" height="29" rx="3" fill="{fill}" '
        'stroke="#6b4f2a" stroke-width="1.5"/>'
        for offset in offsets
    )
    cross = f'<path d="M{middle - 16} 28l32 41m0-41l-32 41" stroke="#b5482f" stroke-width="3"/>'
    return cards + cross * (kind is DISCARD)


def _geishas(scene: Scene) -> Iterator[str]:
    bottom = _GEISHA_TOP + GEISHA_HEIGHT
    for geisha in GEISHAS:
        x, holder = 4 + geisha * 100, scene.favour[geisha]
        about = f"{NAMES[geisha]}: {ITEMS[geisha]}, {CHARM[geisha]} charm"
        yield _titled(about, portrait(geisha, x, _GEISHA_TOP))
        for place, y in ((scene.far, 10), (scene.near, bottom + 18)):
            count = place.placed[geisha]
            stack = _stack(geisha, count, x + GEISHA_WIDTH / 2, y)
            beaten = scene.scored and count < max(
                scene.far.placed[geisha], scene.near.placed[geisha]
            )
            yield f'<g opacity=".45">{stack}</g>' if beaten else stack
        if holder is None:
            yield _titled("Favours nobody", marker(x + 15, _MIDDLE_HEIGHT / 2 + 12, 0.72))
        else:
            near = holder == scene.near.seat
            shapes = marker(x + GEISHA_WIDTH / 2, bottom + 5 if near else _GEISHA_TOP - 1, 1.12)
            yield _titled(f"Favours seat {holder}", shapes)


def _stack(geisha: int, count: int, middle: float, y: float) -> str:
    if not count:
        return (
            f'<rect x="{middle - 25:g}" y="{y:g}" width="50" height="70" rx="6" fill="none" '
            'stroke="#ffffff1c" stroke-width="1.5"/>'
        )
    step = 9
    left = middle - (CARD_WIDTH + step * (count - 1)) / 2
    shapes = "".join(card(geisha, left + step * n, y) for n in range(count))
    if count > 1:
        right = left + CARD_WIDTH + step * (count - 1) - 6
        shapes += f'<rect x="{right - 15:g}" y="{y + 54:g}" width="28" height="20" rx="10" '
        shapes += 'fill="#241d22"/>' + text(right - 1, y + 69, f"×{count}", 14, anchor="middle")
    return _titled(f"{count} × {ITEMS[geisha]}", shapes)


def _stock(scene: Scene) -> Iterator[str]:
    yield '<rect x="711" y="1" width="138" height="350" rx="11" fill="#00000038"/>'
    heading = f"Round {scene.round}" if scene.round else "Not dealt"
    yield text(_SIDE_CENTRE, 28, heading, 18, anchor="middle", bold=True)
    if not scene.round:
        return
    shown = scene.pile[:3]
    pile = "".join(card(None, 722 + 2 * n, 46 - 2 * n, 0.9) for n in range(len(shown) - 1))
    if shown:
        pile += card(shown[0], 720 + 2 * len(shown), 48 - 2 * len(shown), 0.9)
    order = ", ".join(ITEMS[face] for face in scene.pile if face is not None)
    yield _titled(f"From the top: {order}" if order else "The pile", pile)
    yield text(746, 128, f"Pile {len(scene.pile)}", 13, fill=FAINT_CHALK, anchor="middle")
    yield _titled(f"Removed: {_named((scene.removed,))}", card(scene.removed, 789, 44, 0.9))
    yield text(812, 128, "Removed", 13, fill=FAINT_CHALK, anchor="middle")
    if scene.scored:
        ending = "Match over" if scene.actor == OVER else "Round scored"
        yield text(_SIDE_CENTRE, 240, ending, 15, fill=GOLD, anchor="middle", bold=True)


def _offer(scene: Scene) -> Iterator[str]:
    if scene.offer is None:
        return
    cards, pairs = scene.offer.cards, scene.offer.kind is COMPETE
    heading = "Competition" if pairs else "Gift"
    yield text(_SIDE_CENTRE, 170, heading, 16, fill=GOLD, anchor="middle", bold=True)
    lots = (
        [(cards[:2], 728, 184), (cards[2:], 728, 270)]
        if pairs
        else [(cards[:1], 724, 184), (cards[1:2], 786, 184), (cards[2:], 755, 266)]
    )
    if pairs:
        yield f'<path d="M722 262h116" stroke="{FAINT_CHALK}" stroke-dasharray="2 4"/>'
    for lot, x, y in lots:
        shapes = "".join(card(face, x + 54 * n, y) for n, face in enumerate(lot))
        yield part(offer_part(lot), spoken(lot), (x, y, 54 * len(lot) - 4, CARD_HEIGHT), shapes)
