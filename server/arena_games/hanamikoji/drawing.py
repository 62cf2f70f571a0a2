"""Draws Hanamikoji for the browser."""

from collections.abc import Sequence

from arena_games.drawing import Drawing, Explanation, Option, ScorePart
from arena_games.game import CHANCE
from arena_games.hanamikoji import drawing_lesson, drawing_scoring, drawing_words
from arena_games.hanamikoji.actions import (
    COMPETE,
    DISCARD,
    GIFT,
    REVEAL,
    SECRET,
    TAKE,
    Action,
    Deal,
)
from arena_games.hanamikoji.cards import Cards, counted, without
from arena_games.hanamikoji.drawing_scoring import turned_up
from arena_games.hanamikoji.drawing_table import Place, Scene, draw_scene, hand_part, offer_part
from arena_games.hanamikoji.drawing_words import dealt, deed, spoken
from arena_games.hanamikoji.rules import State
from arena_games.hanamikoji.view import View


class HanamikojiDrawing(Drawing[State, View, Action | Deal]):
    def draw_view(self, view: View, names: Sequence[str]) -> str:
        secret = _lying(view.secret) or turned_up(view.history, view.seat)
        own = Place(view.seat, view.hand, secret, view.discards, view.placed, view.unused)
        unused = view.opponent_unused
        opponent = Place(
            view.opponent,
            (None,) * view.opponent_hand_size,
            () if SECRET in unused else turned_up(view.history, view.opponent) or (None,),
            (None, None) if DISCARD not in unused else (),
            view.opponent_placed,
            unused,
        )
        pile = (None,) * view.pile_size
        scene = Scene(opponent, own, view.actor, view.round, pile, None, view.offer, view.favour)
        return draw_scene(scene, names)

    def draw_state(self, state: State, names: Sequence[str]) -> str:
        near, far = (
            Place(seat, side.hand, secret, side.discards, side.placed, side.unused)
            for seat, side in enumerate(state.sides)
            for secret in [_lying(side.secret) or turned_up(state.history, seat)]
        )
        scene = Scene(
            far,
            near,
            state.actor,
            state.round,
            state.pile,
            state.removed,
            state.offer,
            state.favour,
        )
        return draw_scene(scene, names)

    def narrate(
        self, state: State, action: Action | Deal, viewer: int | None, names: Sequence[str]
    ) -> str:
        if isinstance(action, Deal):
            return dealt(state.round + 1)
        if state.offer:
            left = without(state.offer.cards, action.cards)
            return f"{deed(TAKE, action.cards)}, leaving {spoken(left)}"
        known = action if viewer in (None, state.actor) else action.events[state.actor]
        return deed(known.kind, known.cards)

    def recount(self, view: View, names: Sequence[str]) -> list[tuple[int | None, str]]:
        return drawing_words.recount(view)

    def draw_interlude(self, before: View, view: View, names: Sequence[str]) -> str | None:
        """The last round as it was scored, which the next deal has already swept away."""
        if view.round == before.round:
            return None
        placed = {before.seat: before.placed, before.opponent: before.opponent_placed}
        offered: Cards = before.offer.cards if before.offer else ()
        scoring = len(view.history) - len(view.this_round)
        for event in view.history[len(before.history) : scoring]:
            if event.kind in (GIFT, COMPETE):
                offered = event.cards
            elif event.kind in (TAKE, REVEAL):
                placed[event.seat] = counted(event.cards, placed[event.seat])
            if event.kind is TAKE:
                giver = 1 - event.seat
                placed[giver] = counted(without(offered, event.cards), placed[giver])
        own, opponent = (Place(seat, (), (), (), placed[seat], ()) for seat in placed)
        scene = Scene(opponent, own, CHANCE, before.round, (), None, None, view.favour)
        return draw_scene(scene, names)

    def parts(self, view: View, action: Action | Deal) -> tuple[str, ...]:
        assert isinstance(action, Action)
        if action.kind is TAKE:
            return (offer_part(action.cards),)
        return tuple(map(hand_part, action.cards))

    def caption(self, view: View, action: Action | Deal, names: Sequence[str]) -> str:
        assert isinstance(action, Action)
        if action.kind is COMPETE:
            return f"Offer {spoken(action.cards[:2])} against {spoken(action.cards[2:])}"
        wording = {SECRET: "Keep {} secret", DISCARD: "Discard {}", GIFT: "Offer {}"}
        return wording.get(action.kind, "Take {}").format(spoken(action.cards))

    def prompt(self, view: View) -> str:
        if view.offer:
            return f"Pick one {'pair' if view.offer.kind is COMPETE else 'card'} of the offer."
        return "Pick one of your action tiles, and its cards from your hand."

    def tell_goal(self) -> str:
        return drawing_lesson.GOAL

    def tell_rules(self) -> Sequence[tuple[str, str]]:
        return drawing_lesson.RULES

    def offer_options(self) -> Sequence[Option]:
        return drawing_lesson.OPTIONS

    def explain_action(self, view: View, action: Action | Deal) -> Explanation:
        assert isinstance(action, Action)
        return drawing_lesson.ACTIONS[action.kind]

    def is_public(self, action: Action | Deal) -> bool:
        return isinstance(action, Action) and action.kind in (GIFT, COMPETE, TAKE)

    def tell_consequences(self, before: View, view: View, names: Sequence[str]) -> list[str]:
        return list(drawing_scoring.tell_scoring(view, names)) if self.pauses_at(view) else []

    def pauses_at(self, view: View) -> bool:
        return view.round > 0 and view.actor < 0

    def tell_why_first(self, view: View, seats: Sequence[int]) -> str:
        return drawing_scoring.why_first(view)

    def score_parts(self, view: View, seat: int) -> list[ScorePart]:
        return drawing_scoring.charm_parts(view.favour, seat)


def _lying(secret: int | None) -> Cards:
    return () if secret is None else (secret,)
