"""The three shapes of a bot: a function of a turn, a function of a batch, an object a match."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any

from arena_bots.turn import MatchEnd, Turn
from arena_proto.v1 import arena_pb2

AnyTurn = Turn[Any, Any]
Strategy = Callable[[AnyTurn], Any]

_MOST_OPEN_MATCHES = 4096


class RawIndex(int):
    """A choice that is already an index. It goes to the referee unchecked."""


class Bot(ABC):
    @abstractmethod
    def choose_all(self, turns: Sequence[AnyTurn]) -> Sequence[Any]:
        """For each turn, the chosen action or the exception that choosing raised."""

    def match_ended(self, end: arena_pb2.MatchEnd) -> None:  # noqa: B027
        """Tells the bot that a match has ended. Most bots have no use for this."""


class _EachTurn(Bot):
    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy

    def choose_all(self, turns: Sequence[AnyTurn]) -> Sequence[Any]:
        choices = []
        for turn in turns:
            try:
                choices.append(self._strategy(turn))
            except Exception as error:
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
            if len(turns) == 1:
                return [error]
            # One bad turn must not cost the other matches that happened to share its batch.
            return [self.choose_all([turn])[0] for turn in turns]
        return choices


class _EachMatch(_EachTurn):
    def __init__(self, make_player: Callable[[], Any]) -> None:
        super().__init__(self._choose)
        self._make_player = make_player
        self._players: OrderedDict[str, Any] = OrderedDict()

    def _choose(self, turn: AnyTurn) -> Any:
        if turn.match_id not in self._players:
            # The end of a match can be missed, so old players must not pile up.
            if len(self._players) >= _MOST_OPEN_MATCHES:
                self._players.popitem(last=False)
            self._players[turn.match_id] = self._make_player()
        self._players.move_to_end(turn.match_id)
        return self._players[turn.match_id].choose(turn)

    def match_ended(self, end: arena_pb2.MatchEnd) -> None:
        player = self._players.pop(end.match_id, None)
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
