"""Points, reward cards and ranks."""

from collections.abc import Sequence
from typing import Final

from arena_games.game import Result, rank_by
from arena_games.three_little_pigs.pieces import PARTS, House, Material, Player

MATERIAL_CARD_POINTS: Final = 2
MAJORITY_CARD_POINTS: Final = 3


def card_material(house: House) -> Material | None:
    """The material whose reward card this house deserves: it has all three parts, in that alone."""
    material = house.tiles[0].material
    if any(tile.material != material for tile in house.tiles):
        return None
    return material if len({tile.part for tile in house.tiles}) == len(PARTS) else None


def rescored(players: Sequence[Player], advanced: bool) -> tuple[Player, ...]:
    """The same players, each with the score that its houses and cards now make."""
    finished = [[house for house in player.houses if house.finished] for player in players]
    if advanced:
        bonuses = [MATERIAL_CARD_POINTS * len(player.rewards) for player in players]
        for seat in _majority_winners(finished):
            bonuses[seat] += MAJORITY_CARD_POINTS
    else:
        bonuses = [sum([1 + house.pots for house in houses]) for houses in finished]
    return tuple(
        Player(player.houses, player.rewards, bonus + sum([house.value for house in houses]))
        for player, houses, bonus in zip(players, finished, bonuses, strict=True)
    )


def _majority_winners(finished: Sequence[Sequence[House]]) -> list[int]:
    """A seat for each of the three cards that is not tied."""
    pots = [sum([house.pots for house in houses]) for houses in finished]
    counts = [len(houses) for houses in finished]
    heights = [max([len(house.tiles) for house in houses], default=0) for houses in finished]
    return [row.index(max(row)) for row in (pots, counts, heights) if row.count(max(row)) == 1]


def result_of(players: Sequence[Player]) -> Result:
    standings = [
        (player.score, sum(house.finished for house in player.houses)) for player in players
    ]
    return Result(rank_by(standings), tuple(player.score for player in players))
