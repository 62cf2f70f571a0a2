"""What a move did to the turn and the scores, and why a match was won, in words."""

from collections.abc import Iterator, Sequence

from arena_games.drawing import ScorePart
from arena_games.three_little_pigs.history import read_log
from arena_games.three_little_pigs.rules import WOLVES_TO_BLOW
from arena_games.three_little_pigs.scoring import (
    MAJORITY_CARD_POINTS,
    MATERIAL_CARD_POINTS,
    majorities,
)
from arena_games.three_little_pigs.view import View


def tell_consequences(before: View, view: View, names: Sequence[str]) -> Iterator[str]:
    for _, action, _ in read_log(view.log[len(before.log) :]):
        turn_ended = view.turns_played > before.turns_played
        if action.kind == "roll" and action.faces.count("wolf") >= WOLVES_TO_BLOW:
            if turn_ended:
                yield "The wolf comes, but finds no house to blow at, so the turn ends."
            else:
                yield f"The wolf comes: no building for {names[before.active_seat]} this turn."
        elif action.kind in ("roll", "stop") and turn_ended:
            yield "These dice buy nothing that can be placed, so the turn ends."
    if view.players != before.players:
        yield from _tell_scores(before, view, names)
    if view.phase == "over":
        if (empty := view.empty_piles) >= view.options.piles_to_end:
            yield f"{empty} {'piles are' if empty > 1 else 'pile is'} empty, so the match ends."
        else:
            yield f"Turn {view.turns_played} was the last one allowed, so the match ends."


def _tell_scores(before: View, view: View, names: Sequence[str]) -> Iterator[str]:
    if view.options.advanced:
        for old, new in zip(majorities(before.players), majorities(view.players), strict=True):
            if new.holder != old.holder:
                fate = (
                    "goes back: nobody leads"
                    if new.holder is None
                    else f"goes to {names[new.holder]}"
                )
                yield f"The {MAJORITY_CARD_POINTS}-point card for {new.contest} {fate}."
    for name, was, score in zip(names, before.scores, view.scores, strict=True):
        if score != was:
            change = _counted(abs(score - was), "point")
            yield f"{change} {'more' if score > was else 'fewer'} for {name}, making {score}."


def why_first(view: View, seats: Sequence[int]) -> str:
    (points, houses), (next_points, next_houses), *_ = sorted(
        (
            (view.players[seat].score, sum(house.finished for house in view.players[seat].houses))
            for seat in seats
        ),
        reverse=True,
    )
    if points > next_points:
        return f"with the most points, {points} to {next_points}"
    if houses > next_houses:
        return f"a tie at {points} points with more finished houses, {houses} to {next_houses}"
    return f"with {points} points and {_counted(houses, 'finished house')} each"


def score_parts(view: View, seat: int) -> list[ScorePart]:
    player = view.players[seat]
    houses = [house for house in player.houses if house.finished]
    tiles, pots = sum(len(house.tiles) for house in houses), sum(house.pots for house in houses)
    parts = [ScorePart(sum(house.value for house in houses), f"{tiles} tiles in finished houses")]
    if view.options.advanced:
        parts += [ScorePart(MATERIAL_CARD_POINTS, f"the {card} card") for card in player.rewards]
        parts += [
            ScorePart(MAJORITY_CARD_POINTS, card.contest)
            for card in majorities(view.players)
            if card.holder == seat
        ]
    else:
        parts.append(ScorePart(len(houses), _counted(len(houses), "house")))
        parts.append(ScorePart(pots, _counted(pots, "flower pot")))
    return [part for part in parts if part.points]


def _counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
