"""Draws The Three Little Pigs for the browser."""

from collections.abc import Sequence

from arena_games.drawing import Drawing, Explanation, Option, ScorePart, listed
from arena_games.game import Game
from arena_games.three_little_pigs import drawing_lesson, drawing_scoring
from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.drawing_cards import card_panels
from arena_games.three_little_pigs.drawing_street import NEW_PLOT, house_part, street
from arena_games.three_little_pigs.drawing_supply import (
    Throw,
    dice_panel,
    die_part,
    pile_part,
    piles_panel,
)
from arena_games.three_little_pigs.history import read_log
from arena_games.three_little_pigs.pieces import DICE, Dice
from arena_games.three_little_pigs.rules import State, blown_house
from arena_games.three_little_pigs.scoring import majorities
from arena_games.three_little_pigs.view import View


class PigsDrawing(Drawing[State, View, Action]):
    def __init__(self, game: Game[State, View, Action]) -> None:
        self._game = game
        self._last_read = b"", Throw()

    def draw_view(self, view: View, names: Sequence[str]) -> str:
        return self._draw(view, (), names, view.seat)

    def draw_state(self, state: State, names: Sequence[str]) -> str:
        return self._draw(self._game.view(state, 0), state.village.stacks, names, None)

    def narrate(
        self, state: State, action: Action, viewer: int | None, names: Sequence[str]
    ) -> str | None:
        if action.kind == "piles":
            return "The piles are shuffled"
        if action.kind == "spin":
            seat, _ = blown_house(state)
            told = self._game.narrate(state, action, viewer).capitalize()
            return told.replace(f"seat {seat}", names[seat])
        if action.kind in ("roll", "blow"):
            return _told(action, state.step.dice, names)
        return None

    def recount(self, view: View, names: Sequence[str]) -> list[tuple[int | None, str]]:
        lines: list[tuple[int | None, str]] = []
        dice: Dice = ()
        for seat, action, _ in view.history:
            if action.kind == "roll":
                dice = action.faces
                lines.append((seat, f"rolls {', '.join(dice)}"))
            else:
                lines.append((None if action.kind == "spin" else seat, _told(action, dice, names)))
        return lines

    def parts(self, view: View, action: Action) -> tuple[str, ...]:
        if action.kind == "reroll":
            return tuple(map(die_part, action.dice))
        if action.kind == "build":
            site = NEW_PLOT if action.house is None else house_part(view.seat, action.house)
            return pile_part(action.material, action.part), site
        if action.kind == "blow":
            return (house_part(action.seat, action.house or 0),)
        return ()

    def caption(self, view: View, action: Action, names: Sequence[str]) -> str:
        if action.kind == "reroll":
            dice = [f"{_colour(place)} {view.dice[place]}" for place in action.dice]
            return f"Reroll {listed(dice)}"
        verb, rest = _told(action, view.dice, names).split(" ", 1)
        return f"{verb.removesuffix('s').capitalize()} {rest}"

    def prompt(self, view: View) -> str:
        if view.phase == "reroll":
            return "Pick the dice to roll again, or keep them all."
        if view.phase == "build":
            return "Pick a pile, and the house or plot for its tile."
        return "You are the wolf. Pick a house to blow at."

    def tell_goal(self) -> str:
        return drawing_lesson.GOAL

    def tell_rules(self) -> list[tuple[str, str]]:
        return drawing_lesson.rules(self._game.start().village.options)

    def offer_options(self) -> list[Option]:
        return drawing_lesson.offered_options(self._game.start().village.options)

    def explain_action(self, view: View, action: Action) -> Explanation:
        return drawing_lesson.ACTIONS[action.kind]

    def is_public(self, action: Action) -> bool:
        return action.kind != "piles"

    def tell_consequences(self, before: View, view: View, names: Sequence[str]) -> list[str]:
        return list(drawing_scoring.tell_consequences(before, view, names))

    def tell_why_first(self, view: View, seats: Sequence[int]) -> str:
        return drawing_scoring.why_first(view, seats)

    def score_parts(self, view: View, seat: int) -> list[ScorePart]:
        return drawing_scoring.score_parts(view, seat)

    def _draw(
        self, view: View, stacks: tuple[str, ...], names: Sequence[str], viewer: int | None
    ) -> str:
        blow = view.pending if view.phase == "spin" else None
        contested = majorities(view.players) if view.options.advanced else []
        streets = (
            street(
                seat,
                names[seat],
                view.players[seat],
                230 if len(names) == 2 else 176,
                active=seat == view.active_seat and view.phase != "over",
                with_plot=view.phase == "build" and seat == view.active_seat == viewer,
                threatened=blow.house if blow and blow.seat == seat else None,
                majorities=tuple(n for n, card in enumerate(contested) if card.holder == seat),
                own=seat == viewer,
                over=view.phase == "over",
            )
            # In the order of play, from the viewer's own.
            for seat in (*range(view.seat, len(names)), *range(view.seat))
        )
        piles = piles_panel(view.piles, stacks, view.options.piles_to_end)
        dice = dice_panel(view, self._latest_throw(view.log), names)
        cards = card_panels(view.players, tuple(names)) if contested else ()
        return "\n".join((piles, dice, *streets, *cards))

    def _latest_throw(self, log: bytes) -> Throw:
        # A replay draws each position in turn, so reading on from the last one keeps it linear.
        read, throw = self._last_read if log.startswith(self._last_read[0]) else (b"", Throw())
        for seat, action, _ in read_log(log[len(read) :]):
            if action.kind == "roll":
                throw = Throw(seat, action.faces)
            elif action.kind == "spin":
                throw = throw._replace(spin=action.material)
        self._last_read = log, throw
        return throw


def _colour(die: int) -> str:
    return "black" if "wolf" in DICE[die] else "white"


def _told(action: Action, dice: Dice, names: Sequence[str]) -> str:
    """An action in words that need nothing but the dice before it."""
    match action.kind:
        case "roll":
            return f"The dice show {', '.join(action.faces)}"
        case "spin":
            return f"The spinner stops on {action.material}"
        case "reroll":
            return f"rerolls {', '.join(dice[place] for place in action.dice)}"
        case "build" if action.house is None:
            return f"starts a house with a {action.material} {action.part}"
        case "build":
            return f"adds a {action.material} {action.part} to house {action.house}"
        case "blow":
            return f"blows at {names[action.seat]}'s house {action.house}"
    return "keeps the dice" if action.kind == "stop" else "ends the turn"
