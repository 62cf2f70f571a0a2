"""The six reward cards of advanced scoring, and who holds them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from arena_games.drawing import FAINT_CHALK, GOLD, name_text, panel, text
from arena_games.three_little_pigs.drawing_art import majority_card, material_card
from arena_games.three_little_pigs.pieces import MATERIALS, Player
from arena_games.three_little_pigs.scoring import (
    MAJORITY_CARD_POINTS,
    MATERIAL_CARD_POINTS,
    majorities,
)


class _Card(NamedTuple):
    #: Drawn at the origin.
    shapes: str
    points: int
    label: str
    holder: int | None
    #: What stands in the place of a holder.
    vacancy: str = "nobody"


@lru_cache(256)
def card_panels(players: tuple[Player, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """Draws the cards in the gap that an odd number of streets leaves, or else on a row."""
    contested = [
        _Card(
            majority_card(number),
            MAJORITY_CARD_POINTS,
            card.contest.removeprefix("the ").capitalize() + f" ({card.best})" * bool(card.best),
            card.holder,
            "tied" if card.best else "nobody",
        )
        for number, card in enumerate(majorities(players))
    ]
    earned = [
        _Card(
            material_card(material),
            MATERIAL_CARD_POINTS,
            f"First all-{material} house",
            next((seat for seat, player in enumerate(players) if material in player.rewards), None),
        )
        for material in MATERIALS
    ]
    groups = [contested + earned] if len(players) % 2 else [contested, earned]
    return tuple(_panel(cards, names) for cards in groups)


def _panel(cards: Sequence[_Card], names: Sequence[str]) -> str:
    height = 8 + 28 * len(cards)
    things = [f'<rect x="1" y="1" width="418" height="{height - 2}" rx="11" fill="#00000038"/>']
    for number, card in enumerate(cards):
        y = 23 + 28 * number
        things += [
            f'<g transform="translate(14 {y - 17}) scale(.9)">{card.shapes}</g>',
            text(42, y, f"+{card.points}", 15, fill=GOLD, bold=True),
            text(72, y, card.label),
            text(406, y, card.vacancy, 14, fill=FAINT_CHALK, anchor="end")
            if card.holder is None
            else name_text(406, y, names[card.holder], 160, 15, fill=GOLD, anchor="end"),
        ]
    return panel("Reward cards", height, things)
