"""Every way in which a turn can end: what can be built, and what the wolf can do."""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, permutations
from typing import Final, NamedTuple

import numpy as np

from arena_games.three_little_pigs import COST, DICE, MATERIALS, PARTS, Action, House, Tile, View
from arena_games.three_little_pigs.actions import build
from arena_games.three_little_pigs.pieces import PILE_KINDS, PILE_NUMBER, Dice, Material, new
from arena_games.three_little_pigs.scoring import card_material

# Building doors first and roofs last reaches every ending that any other order does.
_BUILDING_ORDER: Final = [PILE_NUMBER[material, part] for part in PARTS for material in MATERIALS]

#: The piles that one turn's dice can buy from: none, one or two, in building order.
BASKETS: Final = [
    basket
    for size in range(3)
    for basket in combinations_with_replacement(_BUILDING_ORDER, size)
    if sum(COST[PILE_KINDS[pile][0]] for pile in basket) <= len(DICE)
]
#: For each basket, the tiles that it takes from each pile.
TAKEN: Final = np.array([[basket.count(p) for p in range(len(PILE_KINDS))] for basket in BASKETS])
#: For each basket, the doors, windows and roofs that the dice must show.
PRICES: Final = TAKEN @ [[COST[m] * (part == p) for p in PARTS] for m, part in PILE_KINDS]


class Ending(NamedTuple):
    """One way in which a turn can end. It changes the houses of one seat at most."""

    seat: int
    houses: tuple[House, ...]
    rewards: tuple[Material, ...]
    #: A place in `BASKETS`.
    basket: int = 0
    builds: tuple[Action, ...] = ()


def unchanged(view: View) -> Ending:
    player = view.players[view.active_seat]
    return Ending(view.active_seat, player.houses, player.rewards)


def build_endings(view: View, unspent: Dice | None = None) -> list[Ending]:
    """What these dice, or any dice, can build. The first ending builds nothing."""
    numbers = range(1, len(BASKETS)) if unspent is None else _affordable(unspent)
    return _endings(view, ((number, BASKETS[number]) for number in numbers))


def build_endings_in_any_order(view: View) -> list[Ending]:
    """What the unspent dice can build, with an ending that starts with each legal build."""
    numbers = _affordable(view.unspent)
    return _endings(
        view, ((n, order) for n in numbers for order in dict.fromkeys(permutations(BASKETS[n])))
    )


def _affordable(unspent: Dice) -> list[int]:
    """The places of the baskets that these dice can pay for, but the empty one."""
    affordable = ([unspent.count(part) for part in PARTS] >= PRICES).all(axis=1)
    numbers: list[int] = np.flatnonzero(affordable)[1:].tolist()
    return numbers


def _endings(view: View, baskets: Iterable[tuple[int, tuple[int, ...]]]) -> list[Ending]:
    """Takes each basket's place, and its piles in the order of buying. The smaller come first."""
    endings: dict[tuple[int, ...], list[Ending]] = {(): [unchanged(view)]}
    for number, basket in baskets:
        tile = _tile_from(view, basket[-1], depth=basket.count(basket[-1]) - 1)
        endings[basket] = [
            ending
            for before in endings[basket[:-1]]
            if tile
            for ending in _placements(view, before, tile, number)
        ]
    return [ending for group in endings.values() for ending in group]


def _tile_from(view: View, pile_number: int, depth: int) -> Tile | None:
    pile = view.piles[pile_number]
    if depth == 0:
        return pile.top
    beneath, pots = pile.tiles_left - 1, pile.pots_left - pile.top_has_pot
    # The tile beneath the top is hidden: take it for what it most likely is.
    return Tile(pile.material, pile.part, 2 * pots > beneath) if beneath > 0 else None


def _placements(view: View, before: Ending, tile: Tile, basket: int) -> Iterator[Ending]:
    seat, houses, rewards, _, builds = before
    material, part, _ = tile
    for place, house in enumerate(houses):
        if house.finished or (part == "door" and house.has_door):
            continue
        grown = house.with_tile(tile)
        won = rewards
        if part == "roof" and view.options.advanced and card_material(grown):
            claimed = material in rewards or any(material in p.rewards for p in view.players)
            won = rewards if claimed else (*rewards, material)
        after = (*houses[:place], grown, *houses[place + 1 :])
        yield new(Ending, (seat, after, won, basket, (*builds, build(material, part, place))))
    if part != "roof":
        after = (*houses, new(House, ((tile,),)))
        yield new(Ending, (seat, after, rewards, basket, (*builds, build(material, part, None))))


def blow_endings(view: View, blows: tuple[Action, ...]) -> list[Ending]:
    """For each blow in turn, what straw, wood and brick on the spinner would leave."""
    endings = []
    for blow in blows:
        houses, rewards, _ = view.players[blow.seat]
        place = blow.house or 0
        for material in MATERIALS:
            remains = houses[place].without(material)
            standing = (*houses[:place], *([remains] if remains else []), *houses[place + 1 :])
            endings.append(Ending(blow.seat, standing, rewards))
    return endings
