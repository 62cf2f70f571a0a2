"""The legal actions of each phase. Equal lists are one tuple, which the codec encodes once."""

from functools import lru_cache
from itertools import combinations

from arena_games.three_little_pigs import actions
from arena_games.three_little_pigs.actions import DONE, STOP, Action
from arena_games.three_little_pigs.pieces import COST, DICE, PILE_KINDS, Dice, Part, Pile, Player

_CACHED_LISTS = 1 << 13


def rerolls(dice: Dice) -> tuple[Action, ...]:
    """The legal rerolls: stop, then every set of dice without a wolf, the smaller sets first."""
    return _rerolls(tuple(place for place in range(len(DICE)) if dice[place] != "wolf"))


@lru_cache
def _rerolls(free: tuple[int, ...]) -> tuple[Action, ...]:
    sets = (chosen for size in range(len(free)) for chosen in combinations(free, size + 1))
    return (STOP, *map(actions.reroll, sets))


def builds(unspent: Dice, piles: tuple[Pile, ...], player: Player) -> tuple[Action, ...]:
    """Every purchase and placement in pile order, then done. Empty if nothing can be built."""
    affordable = _affordable(unspent)
    if not affordable:
        return ()
    on_sale = [number for number in affordable if piles[number].tiles_left]
    ends = [(house.tiles[0].part, house.tiles[-1].part) for house in player.houses]
    return _builds(tuple(on_sale), tuple(ends))


@lru_cache
def _affordable(unspent: Dice) -> tuple[int, ...]:
    return tuple(
        number
        for number, (material, part) in enumerate(PILE_KINDS)
        if unspent.count(part) >= COST[material]
    )


@lru_cache(_CACHED_LISTS)
def _builds(on_sale: tuple[int, ...], ends: tuple[tuple[Part, Part], ...]) -> tuple[Action, ...]:
    """The legal builds. `ends` are each house's bottom and top, which alone decide what fits."""
    found = []
    for number in on_sale:
        material, part = PILE_KINDS[number]
        for house, (bottom, top) in enumerate(ends):
            if top != "roof" and not part == bottom == "door":
                found.append(actions.build(material, part, house))
        if part != "roof":
            found.append(actions.build(material, part, None))
    return _shared((*found, DONE)) if found else ()


@lru_cache(_CACHED_LISTS)
def _shared(legal_actions: tuple[Action, ...]) -> tuple[Action, ...]:
    return legal_actions


def blows(wolf: int, players: tuple[Player, ...]) -> tuple[Action, ...]:
    """A blow at every house of another player, by seat. Empty if there is none."""
    house_counts = [len(player.houses) for player in players]
    house_counts[wolf] = 0
    return _blows(tuple(house_counts))


@lru_cache(_CACHED_LISTS)
def _blows(house_counts: tuple[int, ...]) -> tuple[Action, ...]:
    return tuple(
        actions.blow(seat, house)
        for seat, count in enumerate(house_counts)
        for house in range(count)
    )
