"""A bot as a table sees it: a connection that can be made again, and a pace."""

from abc import ABC, abstractmethod

from arena_server.causes import Cause, Reason, cause_of
from arena_server.clock import Clocks
from arena_server.connection import Connection
from arena_server.tickets import Ticket

#: A batch is planned to take this share of the one move time that it has.
_BATCH_SHARE = 1 / 8
_UNCLOCKED_BATCH_TIME = 0.1
_GROWTH = 4
_FORGETTING = 0.8
LOST_CONNECTION = Reason("lost its connection", Cause.LOST_STREAM)


class CannotStartError(Exception):
    """A bot did not get as far as Hello, through its own fault."""

    def __init__(self, sentence: str = "", cause: Cause | None = None) -> None:
        super().__init__(sentence)
        self.reason = Reason(sentence, cause or cause_of(sentence))

    def as_fault(self) -> Reason:
        return Reason(f"could not start: {self}", self.reason.cause)


class Pace:
    """How many turns a bot can safely be sent at once."""

    def __init__(self) -> None:
        #: Set when a batch fails, so that the cause falls on the right match.
        self.singly = False
        self._failed_batches = self._blocks_to_wait = 0
        self._size = 1
        self._seconds_a_turn = 0.0

    @property
    def size(self) -> int:
        return 1 if self.singly else self._size

    def stop_batches(self) -> None:
        # A failed batch is forgiven, so a bot that keeps failing must get ever fewer.
        self.singly, self._blocks_to_wait = True, 2**self._failed_batches
        self._failed_batches += 1

    def begin_block(self) -> None:
        """Lets it have batches again, if it has waited long enough."""
        self._blocks_to_wait -= 1
        self.singly &= self._blocks_to_wait > 0

    def observe(self, turns: int, seconds: float, move_time: float | None) -> None:
        # Slow to forget, because a bot that thinks is still quick on a forced move.
        self._seconds_a_turn = max(seconds / turns, self._seconds_a_turn * _FORGETTING, 1e-6)
        budget = move_time * _BATCH_SHARE if move_time else _UNCLOCKED_BATCH_TIME
        affordable = int(budget / self._seconds_a_turn)
        self._size = max(1, min(affordable, max(self._size, turns * _GROWTH)))


class Player(ABC):
    def __init__(self, clocks: Clocks, pace: Pace | None = None) -> None:
        self.clocks = clocks
        self.pace = pace or Pace()
        #: The latest connection, even if it has closed since: the table must see the loss.
        self.connection: Connection | None = None
        #: All the seconds that its exchanges were charged, and were excused for waiting for a core.
        self.charged = self.waited = 0.0
        #: All the seconds of its starts that failed.
        self.stalled = 0.0

    @abstractmethod
    async def connect(self) -> Connection:
        """Sets `connection`, starting the bot if need be. Raises `CannotStartError`."""

    @abstractmethod
    async def abandon(self) -> str:
        """Follows an exchange that was late or lost. If it was lost, says how."""

    def pause(self) -> None:  # noqa: B027
        """Keeps the bot off the processor until `resume`."""

    def resume(self) -> bool:
        """Returns whether the pause was so long that it may have broken the bot's stream."""
        return False

    def inspect(self) -> None:  # noqa: B027
        """Closes the connection of a bot that is over one of its caps."""

    def explain(self, message: str) -> tuple[str, str]:
        """Returns a fault's message with any cap that lies behind it, and the bot's last lines."""
        return message, ""

    def explain_in(self, match_id: str, message: str) -> tuple[str, str]:
        """Explains a fault that is charged in this match, without lines about other matches."""
        return self.explain(message)

    def forgive(self, what_happened: str, died: bool) -> None:  # noqa: B027
        """Learns of a restart that costs it no match."""


class InvitedPlayer(Player):
    """A bot that dials in by itself, so that it can be waited for but not restarted."""

    def __init__(self, ticket: Ticket, clocks: Clocks) -> None:
        super().__init__(clocks)
        self.ticket = ticket

    async def connect(self) -> Connection:
        self.connection = await self.ticket.arrival()
        return self.connection

    async def abandon(self) -> str:
        connection, self.connection = self.connection, None
        return (connection and connection.offence) or LOST_CONNECTION


#: The released name.
Guest = InvitedPlayer
