"""Hanamikoji behind the platform's interface."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Final, Self

from arena_games.chance import Luck
from arena_games.game import CHANCE, Game, OptionError, Result
from arena_games.hanamikoji import rules
from arena_games.hanamikoji.actions import Action, Deal
from arena_games.hanamikoji.codec import HanamikojiCodec
from arena_games.hanamikoji.rules import State
from arena_games.hanamikoji.text import describe_state, describe_view, narrate, parse_action
from arena_games.hanamikoji.view import View, sample_state, view_of

if TYPE_CHECKING:
    from arena_games.hanamikoji.drawing import HanamikojiDrawing

DEFAULT_MAX_ROUNDS: Final = 50
_MOST_ROUNDS: Final = 1_000_000


class Hanamikoji(Game[State, View, Action | Deal]):
    name = "hanamikoji"
    title = "Hanamikoji"
    rules_version = 1
    player_counts = (2,)
    option_names = ("max_rounds",)
    codec = HanamikojiCodec()
    kernel = "kernel"

    def __init__(self, players: int = 2, options: Mapping[str, Any] | None = None) -> None:
        super().__init__(players, options)
        rounds = self.options.get("max_rounds", DEFAULT_MAX_ROUNDS)
        if (
            not isinstance(rounds, int)
            or isinstance(rounds, bool)
            or not 0 < rounds <= _MOST_ROUNDS
        ):
            raise OptionError(
                "max_rounds",
                f"max_rounds must be a whole number from 1 to {_MOST_ROUNDS}, not {rounds!r}",
            )
        self.max_rounds = int(rounds)

    @classmethod
    def from_view(cls, view: View) -> Self:
        is_default = view.max_rounds == DEFAULT_MAX_ROUNDS
        return cls(2, {} if is_default else {"max_rounds": view.max_rounds})

    def start(self) -> State:
        return State()

    def actor(self, state: State) -> int:
        return state.actor

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        if state.offer:
            return rules.takes(state.offer)
        side = state.sides[state.actor]
        return rules.turn_actions(side.hand, side.unused)

    def chance_place(self, state: State) -> str:
        return f"round {state.round + 1}"

    def sample_chance(self, state: State, luck: Luck) -> Deal:
        return rules.shuffle_and_deal(luck)

    def chance_allows(self, state: State, action: Action | Deal) -> bool:
        return state.actor == CHANCE and isinstance(action, Deal) and rules.is_whole_deck(action)

    def apply(self, state: State, action: Action | Deal) -> State:
        if isinstance(action, Action):
            return rules.play(state, action, self.max_rounds)
        return rules.start_round(state, action)

    def result(self, state: State) -> Result:
        return rules.result_of(state.favour)

    def view(self, state: State, seat: int) -> View:
        return view_of(state, seat, self.max_rounds)

    def sample_state(self, view: View, luck: Luck) -> State:
        return sample_state(view, luck)

    def action_text(self, action: Action | Deal) -> str:
        return action.text

    def parse_action(self, text: str) -> Action | Deal:
        return parse_action(text)

    def narrate(self, state: State, action: Action | Deal, viewer: int | None) -> str:
        return narrate(state, action, viewer)

    def describe_view(self, view: View) -> str:
        return describe_view(view)

    def describe_state(self, state: State) -> str:
        return describe_state(state)

    def drawing(self) -> HanamikojiDrawing:
        # Imported here because bots, which must start quickly, never draw.
        from arena_games.hanamikoji.drawing import HanamikojiDrawing

        return HanamikojiDrawing()
