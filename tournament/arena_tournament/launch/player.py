"""A bot that the host starts, and starts again when it fails."""

import asyncio
import re
from contextlib import suppress

from arena_server.causes import Cause, Reason
from arena_server.clock import Stopwatch
from arena_server.connection import MESSAGE_BYTES, Connection
from arena_server.player import CannotStartError, Pace, Player
from arena_server.tickets import Ticket, Tickets, hash_token, new_token
from arena_tournament.launch.caps import MOST_PROCESSES, SCRATCH_BYTES
from arena_tournament.launch.launcher import Launcher
from arena_tournament.launch.output import Output
from arena_tournament.launch.process import BotProcess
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
        self._output, self._launcher, self._tickets = output, launcher, tickets
        self._token_hash = ""
        self._broken_cap: str | None = None

    async def connect(self) -> Connection:
        self.stop()
        token = new_token()
        self._token_hash, self._broken_cap, self.process = hash_token(token), None, None
        ticket = self._tickets.issue(self._token_hash, [self.spec.game])
        try:
            self.process = self._launcher.launch(self.spec, token, self._output)
            self.connection = await self._await_hello(ticket, self.process)
        except BaseException:
            self.stop()
            raise
        return self.connection

    async def _await_hello(self, ticket: Ticket, process: BotProcess) -> Connection:
        def on_tick(seconds: float) -> None:
            if ticket.refusal or process.ending() or seconds > self.spec.start_time:
                given_up.set()

        given_up = asyncio.Event()
        stopwatch = Stopwatch()
        stopwatch.start(on_tick)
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
        return self.process is not None and self.process.resume() > _LONG_PAUSE

    def inspect(self) -> None:
        if self.process is not None and (cap := self.process.broken_cap(self.spec.memory)):
            self._broken_cap = cap
            if self.connection is not None:
                self.connection.close(cap)
            self.process.kill()

    def explain(self, message: str) -> tuple[str, str]:
        if self.process is None:
            return message, ""
        self.process.read_output()
        log = str(self.process.tail)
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
