"""A bot that the host starts, and starts again when it fails."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress

from arena_server.causes import Cause, Reason
from arena_server.clock import Meter, Stopwatch
from arena_server.connection import MESSAGE_BYTES, Connection
from arena_server.player import CannotStartError, Pace, Player
from arena_server.tickets import Ticket, Tickets, hash_token, new_token
from arena_tournament.launch.caps import MOST_PROCESSES, SCRATCH_BYTES
from arena_tournament.launch.launcher import Launcher
from arena_tournament.launch.output import Output, Tail
from arena_tournament.launch.process import BotProcess
from arena_tournament.launch.waiting import meter_for
from arena_tournament.model.bot import LaunchSpec
from arena_tournament.text.amounts import size_text

#: gRPC libraries give up on a ping after 20 s or more, even if they slept through its answer.
_LONG_PAUSE = 15.0
_EXIT_TIME = 3.0
_POLL = 0.005
_MISSING_MODULE = re.compile(
    r"No module named '[^']{1,100}'|Cannot find (module|package) '[^']{1,100}'"
)
_ENDED_STREAM = Reason(
    f"ended its stream, or broke it with a message over the cap of {MESSAGE_BYTES >> 20} MB",
    Cause.LOST_STREAM,
)


class LaunchedPlayer(Player):
    def __init__(
        self, spec: LaunchSpec, pace: Pace, output: Output, launcher: Launcher, tickets: Tickets
    ) -> None:
        super().__init__(spec.clocks, pace)
        self.spec = spec
        #: The latest process, even if it has ended.
        self.process: BotProcess | None = None
        #: How long the latest start took.
        self.start_seconds = 0.0
        #: How often it has died without losing a match for it.
        self.uncharged_deaths = 0
        self._output, self._launcher, self._tickets = output, launcher, tickets
        self._token_hash = ""
        self._broken_cap: str | None = None
        self._tail_is_spent = False

    async def connect(self) -> Connection:
        self.stop()
        token, self._tail_is_spent = new_token(), False
        self._token_hash, self._broken_cap, self.process = hash_token(token), None, None
        ticket = self._tickets.issue(self._token_hash, [self.spec.game])
        try:
            self.process = self._launcher.launch(self.spec, token, self._output)
            meter = meter_for(
                self.process.pid, self.clocks.move_time, self.spec.grants.threads or 1
            )
            self.connection = await self._await_hello(ticket, self.process, meter)
            self.connection.stopwatch.meter = meter
        except BaseException:
            self.stop()
            raise
        return self.connection

    async def _await_hello(
        self, ticket: Ticket, process: BotProcess, meter: Meter | None
    ) -> Connection:
        def on_tick(seconds: float) -> None:
            if ticket.refusal or process.ending() or seconds > self.spec.start_time:
                given_up.set()

        given_up = asyncio.Event()
        stopwatch = Stopwatch(meter)
        stopwatch.start(on_tick, self.spec.start_time)
        arrival, failure = (
            asyncio.create_task(ticket.arrival()),
            asyncio.create_task(given_up.wait()),
        )
        try:
            await asyncio.wait([arrival, failure], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.start_seconds = stopwatch.stop()
            failure.cancel()
            arrived = not arrival.cancel()
        if arrived:
            return arrival.result()
        if reason := self._broken_cap or ticket.refusal:
            raise CannotStartError(reason)
        if ending := process.ending():
            sentence = f"{ending} before saying Hello"
            if missing := _MISSING_MODULE.search(str(process.tail)):
                sentence += f" (a module is missing: {missing[0]})"
            raise CannotStartError(sentence, Cause.MODULE_MISSING if missing else ending.cause)
        raise CannotStartError(
            f"did not say Hello within the start time of {self.spec.start_time:g} s", Cause.NO_HELLO
        )

    async def abandon(self) -> str:
        assert self.connection and self.process
        reason = self._broken_cap or self.connection.offence
        if not reason and self.connection.closed.is_set():
            # The stream of a process that is dying ends a little before the process does.
            reason = await self._await_exit(self.process)
        self.stop()
        return reason or _ENDED_STREAM

    def stop(self) -> None:
        if self.process is not None:
            self.process.kill()
        self._tickets.revoke(self._token_hash)
        self.connection = None

    async def dismiss(self, patience: float) -> None:
        """Lets the bot read the ends of its matches and exit by itself, if it is quick."""
        try:
            if self.connection is not None and self.process is not None:
                self.connection.close()
                self.process.resume()
                await self._await_exit(self.process, patience)
        finally:
            self.stop()

    def pause(self) -> None:
        if self.process is not None:
            self.process.pause()

    def resume(self) -> bool:
        if self.process is None:
            return False
        if self._tail_is_spent:
            self._tail_is_spent = False
            self.process.tail.clear()
        return self.process.resume() > _LONG_PAUSE

    def inspect(self) -> None:
        if self.process is not None and (cap := self.process.broken_cap(self.spec.memory)):
            self._broken_cap = cap
            if self.connection is not None:
                self.connection.close(cap)
            self.process.kill()

    def forgive(self, what_happened: str, died: bool) -> None:
        self.uncharged_deaths += died
        self._output.remark(f"it {what_happened}, and is started again; no match is lost for it")

    def explain(self, message: str) -> tuple[str, str]:
        return self._explain(message, str)

    def explain_in(self, match_id: str, message: str) -> tuple[str, str]:
        # Other faults of the same batch still need these lines, so they go at the next turn.
        self._tail_is_spent = True
        return self._explain(message, lambda tail: tail.about(match_id))

    def _explain(self, message: str, lines_of: Callable[[Tail], str]) -> tuple[str, str]:
        if self.process is None:
            return message, ""
        self.process.read_output()
        if not self._broken_cap:
            self.process.surroundings.raise_if_to_blame(str(self.process.tail))
        log = lines_of(self.process.tail)
        said = message if self.connection else message + log
        # The signs are what a bot's runtime says when it runs into the cap.
        for cause, signs, cap in (
            (
                Cause.MEMORY_CAP,
                ("MemoryError", "out of memory"),
                f"memory is capped at {size_text(self.spec.memory)}",
            ),
            (
                Cause.MESSAGE_CAP,
                ("message larger than max",),
                f"messages are capped at {MESSAGE_BYTES >> 20} MB",
            ),
            (
                Cause.SCRATCH_CAP,
                ("No space left",),
                f"scratch space is capped at {size_text(SCRATCH_BYTES)}",
            ),
            (
                Cause.PROCESS_CAP,
                ("Resource temporarily unavailable",),
                f"processes are capped at {MOST_PROCESSES}",
            ),
        ):
            if any(sign in said for sign in signs):
                return Reason(f"{message} ({cap})", cause), log
        return message, log

    @staticmethod
    async def _await_exit(process: BotProcess, patience: float = _EXIT_TIME) -> str | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while not process.ending():
                    await asyncio.sleep(_POLL)
        return process.ending()
