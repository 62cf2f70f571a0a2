"""Positions between turns as numbers: a row for each seat, mostly between -1 and 2."""

from collections.abc import Sequence
from functools import cache, lru_cache
from struct import Struct
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_bots.builtin.three_little_pigs.dice import Floats
from arena_bots.builtin.three_little_pigs.endings import TAKEN, Ending
from arena_games.three_little_pigs import COST, MATERIALS, SPINNER, House, Material, Pile, View
from arena_games.three_little_pigs.pieces import PILE_KINDS
from arena_games.three_little_pigs.scoring import MAJORITY_CARD_POINTS, MATERIAL_CARD_POINTS

SPIN_CHANCES: Final = np.array([SPINNER.count(m) / len(SPINNER) for m in MATERIALS], np.float32)

_MOST_SEATS: Final = 5
_POINTS: Final = 0.1
_COUNT: Final = 0.5

# The columns of an estate that other features are worked out from.
_SECURED: Final = 0
_CONTESTS: Final = slice(1, 4)
_CARDS: Final = slice(4, 7)
_CARD_PROGRESS: Final = slice(7, 10)
_ESTATE: Final = Struct("41f")


class _Survey(NamedTuple):
    """What matters about one house. Surveys sort by the first field."""

    #: Finished: the points that one blow is expected to cost. Unfinished: its points with a roof.
    weight: float
    finished: bool
    points: int
    pots: int
    height: int
    #: The place in `MATERIALS` of an unfinished house's only material, and how near its card is.
    pure: int
    card_progress: float
    details: tuple[float, ...]


_NO_FINISHED: Final = _Survey(0, True, 0, 0, 0, 0, 0, (0.0,) * 6)
_NO_UNFINISHED: Final = _Survey(0, False, 0, 0, 0, 0, 0, (0.0,) * 9)


def _points(house: House | None, advanced: bool) -> int:
    if house is None:
        return 0
    return house.value if advanced else house.value + house.pots + 1


@lru_cache(1 << 13)
def _survey(house: House, advanced: bool) -> _Survey:
    points, height = _points(house, advanced), len(house.tiles)
    remains = [house.without(material) for material in MATERIALS]
    if house.finished:
        lost = [points - (_points(r, advanced) if r and r.finished else 0) for r in remains]
        unroofed = [_points(r, advanced) if r and not r.finished else 0 for r in remains]
        risk = float(SPIN_CHANCES @ lost)
        amounts = (2 * risk, *lost, 2 * float(SPIN_CHANCES @ unroofed), 2 * height)
        details = tuple(amount * _POINTS for amount in amounts)
        return _Survey(risk, True, points, house.pots, height, 0, 0, details)
    counts = [sum(tile.material == material for tile in house.tiles) for material in MATERIALS]
    risk = float(SPIN_CHANCES @ [points - _points(r, advanced) for r in remains])
    progress = 0.0 if max(counts) < height else 1.0 if house.has_door and height > 1 else 0.4
    details = (1, house.has_door, points * _POINTS, 2 * risk * _POINTS)
    details += tuple(count * _COUNT for count in (house.pots, height, *counts))
    pure = counts.index(max(counts))
    return _Survey(points, False, points, house.pots, height, pure, progress, details)


@lru_cache(1 << 10)
def _estate(houses: tuple[House, ...], rewards: tuple[Material, ...], advanced: bool) -> bytes:
    """One seat's totals, its most exposed finished house, and its two best unfinished ones."""
    secured, pots, height = MATERIAL_CARD_POINTS * len(rewards), 0, 0
    risk = waiting = 0.0
    progress = [0.0] * len(MATERIALS)
    finished, unfinished = [], []
    for house in sorted([_survey(house, advanced) for house in houses], reverse=True):
        if house.finished:
            finished.append(house)
            secured += house.points
            pots += house.pots
            height = max(height, house.height)
            risk += house.weight
        else:
            unfinished.append(house)
            waiting += house.points
            progress[house.pure] = max(progress[house.pure], house.card_progress)
    exposed, next_exposed, *_ = *finished, _NO_FINISHED, _NO_FINISHED
    best, next_best, *_ = *unfinished, _NO_UNFINISHED, _NO_UNFINISHED
    return _ESTATE.pack(
        secured * _POINTS,
        pots * _COUNT,
        len(finished) * _COUNT,
        height * _COUNT,
        "straw" in rewards,
        "wood" in rewards,
        "brick" in rewards,
        *progress,
        (secured + best.points) * _POINTS,
        (secured - exposed.weight) * _POINTS,
        risk * _POINTS,
        2 * next_exposed.weight * _POINTS,
        waiting * _POINTS,
        len(unfinished) * _COUNT,
        bool(finished),
        *exposed.details,
        *best.details,
        *next_best.details,
    )


def features(
    view: View, endings: Sequence[Ending], turns_played: int
) -> tuple[Floats, NDArray[np.bool_]]:
    """The seats' rows for each ending, once so many turns are played, and if the match is over."""
    count, seats, advanced = len(endings), len(view.players), view.options.advanced
    standing = [_estate(player.houses, player.rewards, advanced) for player in view.players]
    rows = standing * count
    for place, ending in enumerate(endings):
        rows[place * seats + ending.seat] = _estate(ending.houses, ending.rewards, advanced)
    estates = np.frombuffer(bytearray().join(rows), np.float32).reshape(count, seats, -1)

    open_cards = (1 - estates[:, :, _CARDS].sum(axis=1, keepdims=True)) * np.float32(advanced)
    estates[:, :, _CARD_PROGRESS] *= open_cards
    rivals = _best_of_the_others(estates)
    contests = np.sign(estates[:, :, _CONTESTS] - rivals[:, :, _CONTESTS]) * np.float32(advanced)
    won = (contests > 0).sum(axis=2, keepdims=True, dtype=np.float32)
    scores = estates[:, :, _SECURED, None] + won * np.float32(MAJORITY_CARD_POINTS * _POINTS)
    lead = scores - _best_of_the_others(scores)

    supply, ended = _supply(view.piles, view.options.piles_to_end)
    baskets = [ending.basket for ending in endings]
    turns_left = view.options.max_turns - turns_played
    blocks = (
        lead,
        np.tanh(5 * lead),
        scores - scores.mean(axis=1, keepdims=True),
        contests,
        estates,
        estates - rivals,
        open_cards,
        supply[baskets, None],
        _seating(seats, turns_played % seats, min(turns_left, 4 * seats), advanced),
    )
    table = np.empty((count, seats, sum(block.shape[-1] for block in blocks)), np.float32)
    start = 0
    for block in blocks:
        table[:, :, start : start + block.shape[-1]] = block
        start += block.shape[-1]
    return table, ended[baskets] | (turns_left <= 0)


def _best_of_the_others(columns: Floats) -> Floats:
    best: Floats = columns[:, _others(columns.shape[1])].max(axis=1)
    return best


@cache
def _others(seats: int) -> NDArray[np.intp]:
    """An array whose column s lists the seats other than s."""
    return (np.arange(1, seats)[:, None] + np.arange(seats)) % seats


_TILE_COSTS: Final = np.array([COST[material] for material, _ in PILE_KINDS])


@lru_cache(256)
def _supply(piles: tuple[Pile, ...], to_end: int) -> tuple[Floats, NDArray[np.bool_]]:
    """The piles after each basket, how near they bring the end, and whether it has come."""
    tiles, pots, on_top = np.array([pile[2:] for pile in piles]).T
    left = np.maximum(tiles - TAKEN, 0)
    revealed = np.minimum((pots - on_top) / np.maximum(tiles - 1, 1), left)
    pot_chances = np.where(TAKEN, revealed, on_top)
    empty = left == 0
    piles_needed = to_end - empty.sum(axis=1, keepdims=True)
    tiles_needed = np.sort(left)[:, :to_end].sum(axis=1, keepdims=True)
    dice_needed = np.sort(left * _TILE_COSTS)[:, :to_end].sum(axis=1, keepdims=True)
    columns = (
        left / 4,
        empty,
        left == 1,
        pot_chances * _COUNT,
        piles_needed <= (1, 2, 3),
        tiles_needed <= (1, 2, 3, 4, 6),
        dice_needed <= (2, 3, 5),
        np.log1p(dice_needed) / 2,
    )
    return np.concatenate(columns, axis=1, dtype=np.float32), piles_needed[:, 0] <= 0


@cache
def _seating(seats: int, to_move: int, turns_left: int, advanced: bool) -> Floats:
    rows = []
    for seat in range(seats):
        wait = (seat - to_move) % seats
        own_turns = (turns_left - wait + seats - 1) // seats
        rows.append(
            [wait == turns for turns in range(_MOST_SEATS)]
            + [seats == size for size in range(2, _MOST_SEATS + 1)]
            + [wait == seats - 1, advanced, own_turns <= 0, 1 - turns_left / (4 * seats)]
        )
    return np.array(rows, np.float32)
