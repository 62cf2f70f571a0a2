"""A running bot and its descendants."""

import asyncio
import os
import signal
import subprocess
from contextlib import suppress
from time import monotonic

from arena_server.causes import Cause, Reason
from arena_tournament.launch import linux
from arena_tournament.launch.caps import MOST_PROCESSES, MOST_THREADS
from arena_tournament.launch.janitor import Janitor
from arena_tournament.launch.output import Output, Tail
from arena_tournament.launch.surroundings import Surroundings
from arena_tournament.text.amounts import size_text

_READ_BYTES = 2**16
_SANDBOX_PROCESSES = 2
_SIGNAL_EXIT = 128


class BotProcess:
    """A running bot.

    `popen` leads a process group, and writes both its outputs to the pipe `stdout`.
    """

    def __init__(
        self,
        popen: subprocess.Popen[bytes],
        output: Output,
        janitor: Janitor,
        sandboxed: bool,
        surroundings: Surroundings,
    ) -> None:
        assert popen.stdout
        self.pid = popen.pid
        self.tail = Tail()
        self.surroundings = surroundings
        #: In bytes, as last measured.
        self.memory = self.peak_memory = 0
        #: Whether it has run since it was last measured.
        self.stirred = True
        self._popen, self._pipe = popen, popen.stdout
        self._output, self._janitor, self._sandboxed = output, janitor, sandboxed
        self._groups = {popen.pid}
        self._paused_at: float | None = None
        self._loop = asyncio.get_running_loop()
        janitor.watch_group(popen.pid)
        linux.sacrifice_first(popen.pid)
        os.set_blocking(self._pipe.fileno(), False)
        self._loop.add_reader(self._pipe, self.read_output)

    def read_output(self) -> None:
        if self._pipe.closed:
            return
        with suppress(BlockingIOError):
            if data := os.read(self._pipe.fileno(), _READ_BYTES):
                self._output.add(data)
                self.tail.add(data)
            else:
                self._close_pipe()

    def pause(self) -> None:
        if self._paused_at is None:
            self._paused_at = monotonic()
            self._signal(signal.SIGSTOP)

    def resume(self) -> float:
        """Returns the seconds for which it was paused."""
        self.stirred = True
        if self._paused_at is None:
            return 0.0
        slept, self._paused_at = monotonic() - self._paused_at, None
        self._signal(signal.SIGCONT)
        return slept

    def broken_cap(self, memory_cap: int) -> Reason | None:
        """Measures the whole family, and says which cap it is over."""
        self.stirred = self._paused_at is None
        family = self._find_family()
        if len(family) - self._sandboxed * _SANDBOX_PROCESSES > MOST_PROCESSES:
            return Reason(f"went over the cap of {MOST_PROCESSES} processes", Cause.PROCESS_CAP)
        threads, held, peaks = zip((0, 0, 0), *map(linux.usage_of, family), strict=True)
        if sum(threads) > MOST_THREADS:
            return Reason(f"went over the cap of {MOST_THREADS} threads", Cause.PROCESS_CAP)
        self.memory = sum(held)
        if self.memory > memory_cap:
            # Forked children share pages, which the quick measure counts once for each.
            self.memory = sum(map(linux.share_of_memory, family))
        self.peak_memory = max(self.peak_memory, self.memory, *peaks)
        if self.peak_memory > memory_cap:
            return Reason(f"went over the memory cap of {size_text(memory_cap)}", Cause.MEMORY_CAP)
        return None

    def ending(self) -> Reason | None:
        """How it ended, or None while it runs."""
        status = self._popen.poll()
        if status is None:
            return None
        # Its number is free for reuse now, so its group must not be signalled later.
        self.kill()
        number = status - _SIGNAL_EXIT if self._sandboxed and status > _SIGNAL_EXIT else -status
        with suppress(ValueError):
            return Reason(f"was ended by {signal.Signals(number).name}", Cause.EXITED)
        return Reason(
            f"exited with status {status}", Cause.EXITED if status else Cause.EXITED_CLEANLY
        )

    def kill(self) -> None:
        if not self._groups:
            return
        if not self._sandboxed:
            self._signal(signal.SIGSTOP)
            self._find_family()
        self._signal(signal.SIGKILL)
        self._popen.wait()
        for group in self._groups:
            self._janitor.forget_group(group)
        self._groups = set()
        self.read_output()
        self._close_pipe()
        self.surroundings.release(self._popen.returncode)

    def _find_family(self) -> list[int]:
        """Lists the bot's processes, and takes in the groups of those that have left its own."""
        if self._popen.returncode is not None:
            return []
        family = linux.family_of(self._popen.pid)
        groups = {self._popen.pid}
        for member in family:
            with suppress(OSError):
                groups.add(os.getpgid(member))
        for group in groups - self._groups:
            self._janitor.watch_group(group)
            if self._paused_at is not None:
                with suppress(OSError):
                    os.killpg(group, signal.SIGSTOP)
        self._groups |= groups
        self._signal(0)
        return family

    def _signal(self, number: int) -> None:
        for group in tuple(self._groups):
            try:
                os.killpg(group, number)
            except OSError:
                if group != self._popen.pid:
                    self._groups.discard(group)
                    self._janitor.forget_group(group)

    def _close_pipe(self) -> None:
        if not self._pipe.closed:
            self._loop.remove_reader(self._pipe)
            self._pipe.close()
