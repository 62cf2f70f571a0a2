"""The rules: three cards, two seats, one bet. A seat's score is the chips that it wins or loses."""

from itertools import permutations
from typing import Self

from arena_games.chance import Luck
from arena_games.game import CHANCE, OVER, Game, MalformedActionError, Result, rank_by
from kuhn_poker.codec import KuhnCodec
from kuhn_poker.model import Action, Card, Deal, Play, State, View

DEALS = tuple(Deal(cards) for cards in permutations(Card, 2))


def _is_showdown(history: tuple[Play, ...]) -> bool:
    return Play.CALL in history or history == (Play.CHECK, Play.CHECK)


def _betting(history: tuple[Play, ...]) -> str:
    return f"Betting: {', '.join(history) or 'none yet'}"


class KuhnPoker(Game[State, View, Action]):
    name = "kuhn_poker"
    title = "Kuhn poker"
    rules_version = 1
    player_counts = (2,)
    codec = KuhnCodec()

    @classmethod
    def from_view(cls, view: View) -> Self:
        return cls()

    def start(self) -> State:
        return State()

    def actor(self, state: State) -> int:
        if not state.cards:
            return CHANCE
        if Play.FOLD in state.history or _is_showdown(state.history):
            return OVER
        return len(state.history) % 2

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        return (Play.FOLD, Play.CALL) if Play.BET in state.history else (Play.CHECK, Play.BET)

    def chance_place(self, state: State) -> str:
        return "deal"

    def sample_chance(self, state: State, luck: Luck) -> Action:
        return DEALS[luck.randrange(len(DEALS))]

    def chance_allows(self, state: State, action: Action) -> bool:
        return action in DEALS

    def apply(self, state: State, action: Action) -> State:
        if isinstance(action, Deal):
            return State(action.cards)
        return State(state.cards, (*state.history, action))

    def result(self, state: State) -> Result:
        if _is_showdown(state.history):
            winner = state.cards.index(max(state.cards))
        else:
            winner = state.history.index(Play.BET) % 2
        chips = 2 if Play.CALL in state.history else 1
        scores = (chips, -chips) if winner == 0 else (-chips, chips)
        return Result(rank_by(scores), scores)

    def view(self, state: State, seat: int) -> View:
        card = state.cards[seat] if state.cards else None
        shown = state.cards[1 - seat] if _is_showdown(state.history) else None
        return View(seat, card, state.history, shown)

    def sample_state(self, view: View, luck: Luck) -> State:
        if view.card is None:
            return State()
        other = view.shown or [card for card in Card if card != view.card][luck.randrange(2)]
        return State((view.card, other) if view.seat == 0 else (other, view.card), view.history)

    def action_text(self, action: Action) -> str:
        return "deal {} {}".format(*action.cards) if isinstance(action, Deal) else action.value

    def parse_action(self, text: str) -> Action:
        for action in (*Play, *DEALS):
            if self.action_text(action) == text:
                return action
        raise MalformedActionError(f"{text!r} is not an action of Kuhn poker")

    def narrate(self, state: State, action: Action, viewer: int | None) -> str:
        if not isinstance(action, Deal):
            return f"{action}s"
        cards = [str(c) if viewer in (None, seat) else "?" for seat, c in enumerate(action.cards)]
        return "seat 0 is dealt {} and seat 1 is dealt {}".format(*cards)

    def describe_view(self, view: View) -> str:
        cards = f"Your card: {view.card or '?'}. The other card: {view.shown or '?'}"
        return f"{cards}\n{_betting(view.history)}"

    def describe_state(self, state: State) -> str:
        cards = "Seat 0: {}. Seat 1: {}".format(*(state.cards or "??"))
        return f"{cards}\n{_betting(state.history)}"
