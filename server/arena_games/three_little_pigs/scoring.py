"""Points, reward cards and ranks."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from arena_games.game import Result, rank_by
from arena_games.three_little_pigs.pieces import COST, PARTS, House, Material, Player, new

MATERIAL_CARD_POINTS: Final = 2
MAJORITY_CARD_POINTS: Final = 3
_CONTESTS: Final = ("most flower pots", "most houses", "the tallest house")


class Majority(NamedTuple):
    """A 3-point card, as it would be given if the match ended now."""

    contest: str
    #: The leaders' pots, houses or height.
    best: int
    #: None on a tie.
    holder: int | None


def card_material(house: House) -> Material | None:
    """The material whose reward card this house deserves: it has all three parts, in that alone."""
    material = house.tiles[0].material
    if any(tile.material != material for tile in house.tiles):
        return None
    return material if len({tile.part for tile in house.tiles}) == len(PARTS) else None


def rescored(players: Sequence[Player], changed_seat: int, advanced: bool) -> tuple[Player, ...]:
    """The same players with their scores made right, after a change to one seat's houses."""
    updated = list(players)
    if advanced:
        for seat, score in enumerate(_advanced_scores(players)):
            if score != players[seat].score:
                updated[seat] = new(Player, (players[seat].houses, players[seat].rewards, score))
    else:
        houses, rewards, _ = players[changed_seat]
        value, pots, count, _ = _tally(houses)
        updated[changed_seat] = new(Player, (houses, rewards, value + pots + count))
    return tuple(updated)


def _advanced_scores(players: Sequence[Player]) -> list[int]:
    values, *contests = zip(*[_tally(player.houses) for player in players], strict=True)
    scores = [
        value + MATERIAL_CARD_POINTS * len(player.rewards)
        for value, player in zip(values, players, strict=True)
    ]
    for standings in contests:
        best = max(standings)
        if standings.count(best) == 1:
            scores[standings.index(best)] += MAJORITY_CARD_POINTS
    return scores


def majorities(players: Sequence[Player]) -> list[Majority]:
    _, *contests = zip(*[_tally(player.houses) for player in players], strict=True)
    return [
        Majority(contest, best, standings.index(best) if standings.count(best) == 1 else None)
        for contest, standings in zip(_CONTESTS, contests, strict=True)
        for best in [max(standings)]
    ]


def _tally(houses: Sequence[House]) -> tuple[int, int, int, int]:
    """Sums up the finished houses: their tiles' value, pots, number and greatest height."""
    value = pots = count = height = 0
    for house in houses:
        tiles = house.tiles
        if tiles[-1].part == "roof":
            count += 1
            height = max(height, len(tiles))
            for tile in tiles:
                value += COST[tile.material]
                pots += tile.has_pot
    return value, pots, count, height


def result_of(players: Sequence[Player]) -> Result:
    standings = [
        (player.score, sum(house.finished for house in player.houses)) for player in players
    ]
    return Result(rank_by(standings), tuple(player.score for player in players))
