"""The legal actions of each phase. Equal lists are one tuple, which the codec encodes once."""

from functools import lru_cache
from itertools import combinations

from arena_games.three_little_pigs import actions
from arena_games.three_little_pigs.actions import DONE, STOP, Action
from arena_games.three_little_pigs.pieces import COST, DICE, PILE_KINDS, Dice, Pile, Player

_CACHED_LISTS = 1 << 13


def rerolls(dice: Dice) -> tuple[Action, ...]:
    """Stop, then every set of dice without a wolf, the smaller sets first."""
    return _rerolls(tuple(place for place in range(len(DICE)) if dice[place] != "wolf"))


@lru_cache
def _rerolls(free: tuple[int, ...]) -> tuple[Action, ...]:
    sets = (chosen for size in range(len(free)) for chosen in combinations(free, size + 1))
    return (STOP, *map(actions.reroll, sets))


def builds(unspent: Dice, piles: tuple[Pile, ...], player: Player) -> tuple[Action, ...]:
    """Every purchase and placement in pile order, then done. Empty if nothing can be built."""
    on_sale = [number for number in _affordable(unspent) if piles[number].tiles_left]
    if not on_sale:
        return ()
    unfinished = [
        (number, tiles[0].part == "door")
        for number, (tiles,) in enumerate(player.houses)
        if tiles[-1].part != "roof"
    ]
    return _builds(tuple(on_sale), tuple(unfinished))


@lru_cache
def _affordable(unspent: Dice) -> tuple[int, ...]:
    return tuple(
        number
        for number, (material, part) in enumerate(PILE_KINDS)
        if unspent.count(part) >= COST[material]
    )


@lru_cache(_CACHED_LISTS)
def _builds(
    on_sale: tuple[int, ...], unfinished: tuple[tuple[int, bool], ...]
) -> tuple[Action, ...]:
    found = []
    for number in on_sale:
        material, part = PILE_KINDS[number]
        for house, has_door in unfinished:
            if not (part == "door" and has_door):
                found.append(actions.build(material, part, house))
        if part != "roof":
            found.append(actions.build(material, part, None))
    return (*found, DONE) if found else ()


def blows(wolf: int, players: tuple[Player, ...]) -> tuple[Action, ...]:
    """Every house of another player, by seat. Empty if there is none."""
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
