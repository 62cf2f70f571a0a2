"""The three shapes of a bot: a function of a turn, a function of a batch, an object a match."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from arena_bots.parameters import LAUNCHED_VARIABLE
from arena_bots.turn import MatchEnd, Turn
from arena_proto.v1 import arena_pb2

AnyTurn = Turn[Any, Any]
Strategy = Callable[[AnyTurn], Any]

#: A match that has no turn while so many others begin has ended unannounced. A league keeps at
#: most 4,096 matches open for each of 16 seats, and takes them in turn.
_STALE_AFTER = 100_000


class RawIndex(int):
    """A choice that is already an index. It goes to the referee unchecked."""


class Bot(ABC):
    #: Set by a bot that takes turns one by one, so that each turn can be freed before the next.
    strategy_of_one_turn: Strategy | None = None

    @abstractmethod
    def choose_all(self, turns: Sequence[AnyTurn]) -> Sequence[Any]:
        """For each turn, the chosen action or the exception that choosing raised."""

    def match_ended(self, end: arena_pb2.MatchEnd) -> None:  # noqa: B027
        """Tells the bot that a match has ended. Most bots have no use for this."""


class _EachTurn(Bot):
    def __init__(self, strategy: Strategy) -> None:
        self.strategy_of_one_turn = self._strategy = strategy

    def choose_all(self, turns: Sequence[AnyTurn]) -> Sequence[Any]:
        choices = []
        for turn in turns:
            try:
                choices.append(self._strategy(turn))
            except Exception as error:
                raise_if_quitting(error)
                choices.append(error)
        return choices


class _WholeBatch(Bot):
    def __init__(self, strategy: Callable[[Sequence[AnyTurn]], Sequence[Any]]) -> None:
        self._strategy = strategy

    def choose_all(self, turns: Sequence[AnyTurn]) -> Sequence[Any]:
        try:
            choices = list(self._strategy(turns))
            if len(choices) != len(turns):
                raise ValueError(f"returned {len(choices)} actions for {len(turns)} turns")
        except Exception as error:
            raise_if_quitting(error)
            if len(turns) == 1:
                return [error]
            # One bad turn must not cost the other matches that happened to share its batch.
            return [self.choose_all([turn])[0] for turn in turns]
        return choices


class _EachMatch(_EachTurn):
    def __init__(self, make_player: Callable[[], Any]) -> None:
        super().__init__(self._choose)
        self._make_player = make_player
        self._players: dict[str, Any] = {}
        #: Those that have had no turn since `_begun` was last 0.
        self._idle: dict[str, Any] = {}
        self._begun = 0

    def _choose(self, turn: AnyTurn) -> Any:
        match_id = turn.match_id
        player = self._players.get(match_id)
        if player is None:
            player = self._idle.pop(match_id) if match_id in self._idle else self._begin()
            self._players[match_id] = player
        return player.choose(turn)

    def _begin(self) -> Any:
        self._begun += 1
        if self._begun >= _STALE_AFTER:
            if self._idle:
                print(
                    f"per_match: forgot {len(self._idle):,} matches that had neither a turn nor an "
                    f"end while {_STALE_AFTER:,} others began.",
                    file=sys.stderr,
                )
            self._idle, self._players, self._begun = self._players, {}, 0
        return self._make_player()

    def match_ended(self, end: arena_pb2.MatchEnd) -> None:
        player = self._players.pop(end.match_id, self._idle.pop(end.match_id, None))
        if hasattr(player, "end"):
            player.end(MatchEnd.decode(end))


def batched(strategy: Callable[[Sequence[AnyTurn]], Sequence[Any]]) -> Bot:
    """A bot from a function that takes a list of turns and returns an action for each."""
    return _WholeBatch(strategy)


def per_match(make_player: Callable[[], Any]) -> Bot:
    """A bot with one object for each match, since a process plays many matches interleaved.

    The object has `choose(turn)` and, optionally, `end(match_end)`. A bot that is restarted gets
    new objects in mid-match.
    """
    return _EachMatch(make_player)


def as_bot(strategy: Strategy | Bot) -> Bot:
    return strategy if isinstance(strategy, Bot) else _EachTurn(strategy)


def raise_if_quitting(error: Exception) -> None:
    """Lets a person who quits the debugger end the bot, which any other error does not.

    In a launched bot it is a forgotten breakpoint, and costs only its match.
    """
    debugger = sys.modules.get("bdb")
    if debugger and isinstance(error, debugger.BdbQuit) and LAUNCHED_VARIABLE not in os.environ:
        raise error


def index_of(turn: AnyTurn, choice: Any) -> int:
    """The place of a choice among the legal actions. Raises a choice that is an exception."""
    if type(choice) is RawIndex:
        return choice
    try:
        return turn.legal_actions.index(choice)
    except ValueError:
        pass
    if isinstance(choice, Exception):
        raise choice
    raise ValueError(f"the strategy returned {choice!r}, which is not in turn.legal_actions")
