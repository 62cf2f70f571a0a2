"""What a game must offer. Everything else in the platform is written against this interface."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, Generic, NamedTuple, Self

from arena_games.type_variables import Action as Action
from arena_games.type_variables import State as State
from arena_games.type_variables import View as View

if TYPE_CHECKING:
    from arena_games.chance import Luck
    from arena_games.codec import Codec
    from arena_games.drawing import Drawing

CHANCE: Final = -1
OVER: Final = -2


class Result(NamedTuple):
    """A match's ranks and scores, by seat. Rank 1 is first, and ties share a rank (1, 2, 2, 4)."""

    ranks: tuple[int, ...]
    scores: tuple[int, ...]


class OptionError(ValueError):
    """A game cannot be set up as asked. `key` is the option's name, or "players"."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class MalformedActionError(ValueError):
    """A text is not an action of this game in any position."""


class IllegalActionError(ValueError):
    """An action is well formed, but not allowed in this position."""


class Game(ABC, Generic[State, View, Action]):
    """The rules for one table size and one set of options, as pure functions of immutable values.

    A `State` is everything. A `View` is what one seat may know, built up from that knowledge and
    never by removing fields from a state. Chance's moves are `Action`s like any other. Actions are
    hashable, and equal views and equal actions compare equal.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    #: Raised whenever results or the order of legal actions change.
    rules_version: ClassVar[int]
    player_counts: ClassVar[Sequence[int]]
    option_names: ClassVar[Sequence[str]] = ()
    codec: ClassVar[Codec[Any, Any]]
    #: The folder, beside the class's file, of these rules again in C. Subclasses do not inherit it.
    kernel: ClassVar[str | None] = None

    def __init__(self, players: int = 2, options: Mapping[str, Any] | None = None) -> None:
        """Checks the table size and the options' names.

        A subclass checks the options' values, and raises `OptionError` for a wrong one.
        """
        if players not in self.player_counts:
            fewest, most = min(self.player_counts), max(self.player_counts)
            allowed = str(most) if fewest == most else f"{fewest} to {most}"
            raise OptionError("players", f"{self.name} is for {allowed} players, not {players}")
        self.players = players
        self.options: dict[str, Any] = dict(options or {})
        for key in self.options:
            if key not in self.option_names:
                known = ", ".join(self.option_names) or "none"
                raise OptionError(key, f"{self.name} has no option {key!r} (it has: {known})")

    @classmethod
    @abstractmethod
    def from_view(cls, view: View) -> Self:
        """The game, with its table size and options, that this view comes from."""

    @abstractmethod
    def start(self) -> State:
        """The position before anything has happened, chance included."""

    @abstractmethod
    def actor(self, state: State) -> int:
        """The seat to move, `CHANCE` or `OVER`."""

    @abstractmethod
    def legal_actions(self, state: State) -> tuple[Action, ...]:
        """The acting seat's distinct actions: at least one, in an order that its view determines.

        Returning the same tuple object for equal lists lets the codec reuse their encoding.
        """

    @abstractmethod
    def chance_place(self, state: State) -> str:
        """Names the pending chance event, uniquely within a match: "round 2".

        An event's luck depends on its place alone, so one seat's choices never shift another's.
        """

    @abstractmethod
    def sample_chance(self, state: State, luck: Luck) -> Action:
        """Draws the pending chance event."""

    @abstractmethod
    def chance_allows(self, state: State, action: Action) -> bool:
        """Whether `sample_chance` could have drawn this action."""

    @abstractmethod
    def apply(self, state: State, action: Action) -> State:
        """The position after an action, which the caller knows to be allowed."""

    @abstractmethod
    def result(self, state: State) -> Result:
        """The outcome of a finished match."""

    @abstractmethod
    def view(self, state: State, seat: int) -> View:
        """All that the seat may know, the public history included, in any position."""

    @abstractmethod
    def sample_state(self, view: View, luck: Luck) -> State:
        """A random state that gives this view. Every such state has a chance of being drawn."""

    @abstractmethod
    def action_text(self, action: Action) -> str:
        """The public, one-line text of an action, as records hold it."""

    @abstractmethod
    def parse_action(self, text: str) -> Action:
        """The inverse of `action_text`. Raises `MalformedActionError`."""

    @abstractmethod
    def narrate(self, state: State, action: Action, viewer: int | None) -> str:
        """An action about to be applied, in words, as a seat or the referee (None) sees it.

        A seat's action has no subject ("discards two cards"); chance's is a whole clause.
        """

    @abstractmethod
    def describe_view(self, view: View) -> str:
        """A seat's position, as a few lines for a terminal."""

    @abstractmethod
    def describe_state(self, state: State) -> str:
        """The whole position, secrets included, as a few lines for a terminal."""

    def drawing(self) -> Drawing[State, View, Action] | None:
        """Pictures for the browser. Without them it shows the text."""
        return None


AnyGame = Game[Any, Any, Any]


def rank_by(standings: Sequence[Any]) -> tuple[int, ...]:
    """Ranks for comparable standings, the greatest first and ties shared."""
    return tuple(1 + sum(other > own for other in standings) for own in standings)
