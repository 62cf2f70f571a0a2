"""The Three Little Pigs as arrays. Seats count from the observer: 0 is itself, 1 plays next."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from arena_bots.training.encoding import Encoding, Part
from arena_games.three_little_pigs import DICE, MATERIALS, PARTS, Action, House, View
from arena_games.three_little_pigs.pieces import PILE_KINDS, PILE_NUMBER, PILE_SIZE

# Every door and every window may stand alone.
_MOST_HOUSES = 2 * len(MATERIALS) * PILE_SIZE
# Every tile's value, a pot on each, and a house for each roof.
_HIGHEST_SCORE = 108 + 36 + 12
_TURNS_AHEAD = 50
_FACES = (*PARTS, "wolf")
_PHASES = ("reroll", "build", "blow")
_HOUSE_HIGH = [
    *(PILE_SIZE if part == "window" else 1 for _, part in PILE_KINDS),
    *[PILE_SIZE + 2] * len(MATERIALS),
]


def _parts(players: int) -> Iterator[Part]:
    yield Part("phase", [1] * len(_PHASES))
    yield Part("dice", [1] * len(DICE) * len(_FACES))
    yield Part("rerolls_left", [2])
    yield Part("unspent", [len(DICE)] * len(PARTS))
    yield Part("tiles_left", [PILE_SIZE] * len(PILE_KINDS))
    yield Part("pots_left", [PILE_SIZE] * len(PILE_KINDS))
    yield Part("top_has_pot", [1] * len(PILE_KINDS))
    yield Part("advanced", [1])
    yield Part("piles_until_end", [len(PILE_KINDS)])
    yield Part("turns_left", [_TURNS_AHEAD])
    yield Part("active_seat", [1] * players)
    yield Part("scores", [_HIGHEST_SCORE] * players)
    yield Part("rewards", [1] * len(MATERIALS) * players)
    for offset in range(players):
        yield Part(f"houses_{offset}", _HOUSE_HIGH * _MOST_HOUSES)


def _action_names(players: int) -> Iterator[str]:
    yield "stop"
    for size in range(1, len(DICE) + 1):
        yield from ("reroll " + "".join(dice) for dice in combinations("01234", size))
    yield "done"
    for material, part in PILE_KINDS:
        if part != "roof":
            yield f"build {material} {part} new"
        yield from (f"build {material} {part} {house}" for house in range(_MOST_HOUSES))
    for offset in range(1, players):
        yield from (f"blow +{offset} {house}" for house in range(_MOST_HOUSES))


@lru_cache(4096)
def _house_values(house: House) -> tuple[int, ...]:
    tiles, pots = [0] * len(PILE_KINDS), [0] * len(MATERIALS)
    for tile in house.tiles:
        tiles[PILE_NUMBER[tile.material, tile.part]] += 1
        pots[MATERIALS.index(tile.material)] += tile.has_pot
    return (*tiles, *pots)


class PigsEncoding(Encoding[View, Action]):
    def __init__(self, players: int) -> None:
        super().__init__(list(_parts(players)), list(_action_names(players)))

    def values(self, view: View) -> Mapping[str, Sequence[float]]:
        seats = [*range(view.seat, len(view.players)), *range(view.seat)]
        players = [view.players[seat] for seat in seats]
        houses = {
            f"houses_{offset}": [value for house in player.houses for value in _house_values(house)]
            for offset, player in enumerate(players)
        }
        return {
            "phase": [view.phase == phase for phase in _PHASES],
            "dice": [die == face for die in view.dice for face in _FACES],
            "rerolls_left": [view.rerolls_left],
            "unspent": [view.unspent.count(part) for part in PARTS],
            "tiles_left": [pile.tiles_left for pile in view.piles],
            "pots_left": [pile.pots_left for pile in view.piles],
            "top_has_pot": [pile.top_has_pot for pile in view.piles],
            "advanced": [view.options.advanced],
            "piles_until_end": [max(view.options.piles_to_end - view.empty_piles, 0)],
            "turns_left": [min(view.options.max_turns - view.turns_played, _TURNS_AHEAD)],
            "active_seat": [seat == view.active_seat for seat in seats],
            "scores": [player.score for player in players],
            "rewards": [card in player.rewards for player in players for card in MATERIALS],
            **houses,
        }

    def action_name(self, view: View, action: Action) -> str:
        if action.kind == "blow":
            return f"blow +{(action.seat - view.seat) % len(view.players)} {action.house}"
        return action.text
