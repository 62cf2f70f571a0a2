"""The Three Little Pigs behind the platform's interface."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Final, Self

from arena_games.chance import Luck
from arena_games.game import CHANCE, OVER, Game, Result
from arena_games.three_little_pigs import actions, chance, rules, text
from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.codec import PigsCodec
from arena_games.three_little_pigs.options import Options, read_options
from arena_games.three_little_pigs.pieces import new
from arena_games.three_little_pigs.rules import EFFECTS, State, Step, Village
from arena_games.three_little_pigs.scoring import result_of
from arena_games.three_little_pigs.view import View

if TYPE_CHECKING:
    from arena_games.three_little_pigs.drawing import PigsDrawing

_NOBODY_DECIDES: Final = {"shuffle": CHANCE, "roll": CHANCE, "spin": CHANCE, "over": OVER}


class ThreeLittlePigs(Game[State, View, Action]):
    name = "three_little_pigs"
    title = "The Three Little Pigs"
    rules_version = 1
    player_counts = (2, 3, 4, 5)
    option_names = Options._fields
    codec = PigsCodec()
    kernel = "kernel"

    def __init__(self, players: int = 2, options: Mapping[str, Any] | None = None) -> None:
        super().__init__(players, options)
        self._start = rules.start(read_options(self.options, players), players)

    @classmethod
    def from_view(cls, view: View) -> Self:
        players = len(view.players)
        defaults = read_options({}, players)
        options = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value, default in zip(Options._fields, view.options, defaults, strict=True)
            if value != default
        }
        return cls(players, options)

    def start(self) -> State:
        return self._start

    def actor(self, state: State) -> int:
        return _NOBODY_DECIDES.get(state.step.phase, state.active_seat)

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        return state.legal_actions

    def chance_place(self, state: State) -> str:
        return chance.place(state)

    def sample_chance(self, state: State, luck: Luck) -> Action:
        return chance.sample(state, luck)

    def chance_allows(self, state: State, action: Action) -> bool:
        return chance.allows(state, action)

    def apply(self, state: State, action: Action) -> State:
        return EFFECTS[action.kind](state, action)

    def result(self, state: State) -> Result:
        return result_of(state.village.players)

    def view(self, state: State, seat: int) -> View:
        village = state.village
        public = village.options, village.piles, village.players
        turn = seat, state.active_seat, state.turns_played
        return new(View, public + turn + state.step + (state.log,))

    def sample_state(self, view: View, luck: Luck) -> State:
        shuffled = view.phase != "shuffle"
        stacks = tuple(chance.sample_stack(pile, luck) for pile in view.piles if shuffled)
        village = Village(view.options, view.piles, view.players, stacks)
        step = Step(view.phase, view.dice, view.rerolls_left, view.unspent, view.pending)
        legal = rules.legal_actions(village, view.active_seat, step)
        return State(village, view.turns_played, view.active_seat, step, legal, view.log)

    def action_text(self, action: Action) -> str:
        return action.text

    def parse_action(self, text: str) -> Action:
        return actions.parse(text)

    def narrate(self, state: State, action: Action, viewer: int | None) -> str:
        return text.narrate(state, action, sees_secrets=viewer is None)

    def describe_view(self, view: View) -> str:
        return text.describe_view(view)

    def describe_state(self, state: State) -> str:
        return text.describe_state(self.view(state, 0), state.village.stacks)

    def drawing(self) -> PigsDrawing:
        # Imported here because bots, which must start quickly, never draw.
        from arena_games.three_little_pigs.drawing import PigsDrawing

        return PigsDrawing(self)
