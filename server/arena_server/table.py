"""The timed loop over matches and connections."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import islice
from math import inf
from operator import attrgetter
from time import monotonic, time
from typing import NamedTuple

from arena_games.game import OVER, IllegalActionError
from arena_games.kernel.matches import ILLEGAL_INDEX
from arena_games.match import Match
from arena_games.record import FaultKind
from arena_proto.v1 import arena_pb2
from arena_server.causes import Cause, Diagnosis, Reason, cause_of
from arena_server.clock import THINKING
from arena_server.connection import MESSAGE_BYTES, Connection
from arena_server.evidence import Evidence
from arena_server.match_batch import MatchBatch
from arena_server.player import CannotStartError, Player
from arena_server.seating import SeatedMatch

#: After anyone has been seen to think, so many exchanges begin by pausing the other bots.
_WATCHFUL_EXCHANGES = 32
#: So many timeouts or failed starts are not counted against a budget. A bot that has one now and
#: then must not get matches dropped: playing them again would give it a second chance to fault.
_FREE_MISHAPS = 3
_NEVER_LEGAL = 2**32 - 1
_LONGEST_ERROR = 500
_NOTE_OF = attrgetter("note")
_NO_INDEX = Reason("answered with no action_index", Cause.NO_INDEX)


OnEnd = Callable[[SeatedMatch], None]


class Budget(NamedTuple):
    """How long a table may take, apart from its bots' first starts and its first few mishaps."""

    seconds: float
    #: Called when the time is up. Returns the test of the matches to finish; the rest are dropped.
    on_spent: Callable[[], Callable[[SeatedMatch], bool]]


async def play_table(
    matches: Iterable[SeatedMatch],
    batch: int,
    on_end: OnEnd,
    starts: int = 3,
    budget: Budget | None = None,
) -> None:
    """Plays the matches, many at once unless `batch` is 1. One bot thinks at a time.

    A start that fails costs one match, and a bot that fails `starts` in a row is not tried again.
    """
    await TimedLoop(matches, batch, on_end, starts).play(budget)


class TimedLoop:
    """The loop behind `play_table`: it keeps the clocks, sends the turns and sorts the faults."""

    #: Whether a batch that is late or lost costs nothing, and is asked again singly.
    forgives_batches = True
    #: A bot's caps are checked after an answer that took at least so many seconds.
    worth_inspecting = 0.05

    def __init__(
        self, matches: Iterable[SeatedMatch], batch: int, on_end: OnEnd, starts: int
    ) -> None:
        self._unstarted = iter(matches)
        self._matches = MatchBatch()
        self._batch = batch
        self._on_end = on_end
        self._starts = starts
        self._waiting: dict[Player, deque[SeatedMatch]] = {}
        #: Matches that had begun when a bot asked for one at a time, each with its mover.
        self._postponed: deque[tuple[SeatedMatch, Player]] = deque()
        self._started = self._in_flight = 0
        self._most_in_flight = 1
        self._mover: Player | None = None
        self._watchful = 0
        self._failed_starts: defaultdict[Player, list[Reason]] = defaultdict(list)
        self._has_started: set[Player] = set()
        self._deadline, self._free_mishaps = inf, _FREE_MISHAPS

    async def play(self, budget: Budget | None = None) -> None:
        waiting = self._waiting
        self._deadline = monotonic() + budget.seconds if budget else inf
        try:
            while self._start_matches():
                self._mover = mover = max(waiting, key=lambda player: len(waiting[player]))
                connection = mover.connection or await self._connect(mover)
                if connection is not None:
                    self._has_started.add(mover)
                    if connection.one_match_at_a_time and self._batch > 1:
                        self._postpone_all_but_one()
                    else:
                        await self._exchange(mover, connection)
                if budget and monotonic() > self._deadline:
                    self._keep_only(budget.on_spent())
        finally:
            for player in waiting:
                if player.connection is not None:
                    player.connection.flush()

    def batch_size(self, player: Player, connection: Connection) -> int:
        """Returns the most turns that the player may be sent in its next message."""
        return min(connection.max_batch, player.pace.size)

    def time_limit(self, move_time: float, time_bank: float, turns: int) -> float:
        """Returns the seconds that a message of so many turns may take."""
        return move_time + time_bank if turns == 1 else move_time

    def _start_matches(self) -> bool:
        while self._in_flight < self._most_in_flight:
            if self._postponed:
                begun, mover = self._postponed.popleft()
                self._waiting[mover].append(begun)
                self._in_flight += 1
                continue
            seated = next(self._unstarted, None)
            if seated is None:
                break
            for player in seated.players:
                if player not in self._waiting:
                    self._waiting[player] = deque()
            if self._batch > 1:
                # With so many, some bot always has a full batch waiting.
                self._most_in_flight = self._batch * len(seated.players)
            self._in_flight += 1
            self._started = seated.order = self._started + 1
            self._route(seated, self._matches.start(seated))
        return self._in_flight > 0

    def _postpone_all_but_one(self) -> None:
        """Plays on one match at a time. Only its Hello tells that a bot needs this."""
        begun = [(seated, player) for player, queue in self._waiting.items() for seated in queue]
        self._postponed.extend(sorted(begun, key=lambda pair: pair[0].order))
        for queue in self._waiting.values():
            queue.clear()
        self._in_flight, self._most_in_flight, self._batch = 0, 1, 1

    def _keep_only(self, needed: Callable[[SeatedMatch], bool]) -> None:
        self._deadline = inf
        self._unstarted = filter(needed, self._unstarted)
        self._postponed = deque(pair for pair in self._postponed if needed(pair[0]))
        for player, queue in self._waiting.items():
            self._waiting[player] = deque(filter(needed, queue))
        self._in_flight = sum(map(len, self._waiting.values()))

    def _allow_for(self, mishap_seconds: float) -> None:
        if self._free_mishaps:
            self._free_mishaps -= 1
            self._deadline += mishap_seconds

    def _route(self, seated: SeatedMatch, seat: int) -> None:
        if seat != OVER:
            self._waiting[seated.players[seat]].append(seated)
        else:
            self._in_flight -= 1
            seated.finish()
            self._on_end(seated)

    def _pause_others(self) -> None:
        for player in self._waiting:
            if player is not self._mover:
                player.pause()

    async def _connect(self, player: Player) -> Connection | None:
        self._pause_others()
        # Nothing is known yet of what the new process does between its turns.
        self._watchful = _WATCHFUL_EXCHANGES
        failures = self._failed_starts[player]
        if len(failures) < self._starts:
            began = monotonic()
            try:
                connection = await player.connect()
            except CannotStartError as error:
                failures.append(error.as_fault())
                player.stalled += monotonic() - began
                self._allow_for(monotonic() - began)
            else:
                failures.clear()
                if player not in self._has_started:
                    self._deadline += monotonic() - began
                return connection
        self._charge(self._waiting[player].popleft(), FaultKind.CRASH, failures[-1], started=False)
        return None

    async def _exchange(self, player: Player, connection: Connection) -> None:
        queue = self._waiting[player]
        size = min(len(queue), self._batch, self.batch_size(player, connection))
        turn_ids = connection.turn_ids(size)
        turns, count = self._matches.turns(list(islice(queue, size)), turn_ids[0], MESSAGE_BYTES)
        asked = [queue.popleft() for _ in range(count)]
        limit = move_time = player.clocks.move_time
        if move_time is not None:
            limit = self.time_limit(move_time, asked[0].time_bank_of(player), count)

        # Pausing costs as much as a quick exchange, so it waits until somebody takes time.
        if self._watchful:
            self._watchful -= 1
            self._pause_others()
        slept_long = player.resume()
        moves, seconds = await connection.ask(
            turns, turn_ids[: len(asked)], limit, self._pause_others
        )
        player.charged += seconds
        if timing := connection.stopwatch.timing:
            player.waited += timing.waiting
        if timing or seconds > THINKING:
            self._watchful = _WATCHFUL_EXCHANGES
        if moves is not None and seconds >= self.worth_inspecting:
            player.inspect()
            moves = None if connection.offence else moves
        player.pace.observe(len(asked), seconds, move_time)

        if moves is None:
            await self._recover(player, connection, asked, seconds, limit, slept_long)
            return
        if move_time is not None and seconds > move_time:
            asked[0].mover.draw_on_bank(seconds - move_time)
        self._play_moves(player, asked, moves, seconds / len(asked))

    def _play_moves(
        self,
        player: Player,
        asked: list[SeatedMatch],
        moves: list[arena_pb2.Move],
        seconds_each: float,
    ) -> None:
        indices = [
            move.action_index or (0 if move.HasField("action_index") else _NEVER_LEGAL)
            for move in moves
        ]
        next_seats, waiting = self._matches.play(asked, indices, seconds_each), self._waiting
        if any(map(_NOTE_OF, moves)):
            for seated, move, seat in zip(asked, moves, next_seats, strict=True):
                if move.note and seat != ILLEGAL_INDEX:
                    seated.keep_note(player, move.note)
        for seated, move, seat in zip(asked, moves, next_seats, strict=True):
            if seat >= 0:
                waiting[seated.players[seat]].append(seated)
            elif seat == OVER:
                self._route(seated, seat)
            else:
                seated.mover.decisions += 1
                seated.mover.seconds += seconds_each
                self._charge(seated, *_what_is_wrong(move, seated.match))

    async def _recover(
        self,
        player: Player,
        connection: Connection,
        asked: list[SeatedMatch],
        seconds: float,
        limit: float | None,
        slept_long: bool,
    ) -> None:
        lost = connection.closed.is_set()
        evidence = {"at": time(), "seconds": seconds}
        if timing := connection.stopwatch.timing:
            evidence |= {"processor": timing.processor, "waiting": timing.waiting}
        kind, reason = FaultKind.CRASH, await player.abandon()
        # Nobody can tell which turn of a batch was to blame, so they are asked again singly.
        forgiven = len(asked) > 1 and self.forgives_batches
        if forgiven or (lost and slept_long and not connection.offence):
            if forgiven:
                player.pace.stop_batches()
            when = f"in a batch of {len(asked)} turns" if forgiven else "after a long pause"
            player.forgive(f"{reason if lost else 'was late'} {when}", lost and not slept_long)
            self._waiting[player].extendleft(reversed(asked))
            return
        if not lost:
            self._allow_for(seconds)
            move_time, time_bank = player.clocks
            clocks = f"the move time of {move_time:g} s and the time bank of {time_bank:g} s"
            allowed = clocks if len(asked) == 1 else f"{limit:.3g} s"
            kind, reason = FaultKind.TIMEOUT, Reason(f"did not answer within {allowed}", Cause.LATE)
        for seated in asked:
            seat = seated.mover
            seat.decisions += 1
            seat.seconds += seconds / len(asked)
            # Any other fault can be repeated exactly, and measurements would make it differ.
            measured = None if lost else evidence | {"time_bank": seat.time_bank}
            self._charge(seated, kind, reason, measured)

    def _charge(
        self,
        seated: SeatedMatch,
        kind: FaultKind,
        reason: str,
        evidence: Evidence | None = None,
        started: bool = True,
    ) -> None:
        seat = seated.mover
        message, log = seat.player.explain_in(seated.id, reason)
        seat.diagnosis = Diagnosis(cause_of(message), started, evidence or {})
        seated.match.charge(kind, str(message), log)
        self._route(seated, seated.match.seat)


def _what_is_wrong(move: arena_pb2.Move, match: Match) -> tuple[FaultKind, Reason]:
    if move.HasField("action_index"):
        try:
            match.play(move.action_index)
        except IllegalActionError as error:
            return FaultKind.ILLEGAL_MOVE, Reason(str(error), Cause.BAD_INDEX)
        raise AssertionError(f"the kernel of {match.game.name} refused a legal action")
    if move.HasField("error"):
        return FaultKind.ERROR, Reason(move.error[:_LONGEST_ERROR], Cause.REPORTED)
    return FaultKind.ILLEGAL_MOVE, _NO_INDEX
