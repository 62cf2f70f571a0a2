"""The process of a stdio program: its start, its pipes and its end."""

import fcntl
import os
import select
import subprocess
import sys
import termios
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from arena_bots.stdio_lines import (
    LONGEST_QUOTE,
    Wishes,
    end_line,
    read_answer,
    read_wishes,
    turn_line,
)
from arena_bots.warm_up import only_waits_for_input, warm_up_end, warm_up_turn

_LONGEST_LINE = 2**16
#: The most seconds to wait for the answer that may follow a stray line, and for a program to exit.
PATIENCE = 1.0


class WarmUpError(Exception):
    """The program ended, or closed a stream, instead of answering the warm-up turn."""


class Program:
    """The bot's process. If it exits by itself, so does the bridge, with the same status."""

    def __init__(self, command: Sequence[str], game: str | None) -> None:
        """Waits until it is ready. Without a game, it gets no warm-up turn."""
        its_input, self._input = os.pipe()
        self._output, its_output = os.pipe()
        try:
            self._process = subprocess.Popen(command, stdin=its_input, stdout=its_output)
        except OSError as error:
            sys.exit(f"Cannot run {command[0]}: {error.strerror}")
        os.close(its_output)
        os.set_blocking(self._input, False)
        self._unread = self._sent_early = b""
        self._dismissed = self._warming_up = False
        self.wishes = Wishes()
        threading.Thread(target=self._follow_its_exit, daemon=True).start()
        self._wait_until_it_reads(its_input)
        os.close(its_input)
        if game and not only_waits_for_input(self._process.pid):
            self._warm_up(game)

    def _follow_its_exit(self) -> None:
        status = self._process.wait()
        if not (self._dismissed or self._warming_up):
            os._exit(_exit_status(status))

    def _wait_until_it_reads(self, its_input: int) -> None:
        """Waits until the program has started up, by sending early the brace that begins a turn."""
        self.send(b"{")
        self._sent_early = b"{"
        while True:
            started = not any(fcntl.ioctl(its_input, termios.FIONREAD, bytes(4)))
            if (line := self.read_line(0 if started else 0.005)) is not None:
                self._take_early(line, "no turn had been sent")
            elif started:
                return

    def _warm_up(self, game: str) -> None:
        self._warming_up = True
        turn = warm_up_turn(game)
        self.send(turn_line(turn))
        explained = False
        while not read_answer((line := self.read_line(PATIENCE)) or "", turn):
            if line is not None:
                self._take_early(line, "it does not answer the warm-up turn")
            elif self._process.poll() is not None:
                self._give_up("standard output")
            elif not explained:
                log("No answer to the warm-up turn yet: the bot is loading, or did not flush.")
                explained = True
        while (line := self.read_line(0)) is not None:
            self._take_early(line, "it follows the answer to the warm-up turn")
        if self.wishes.match_ends:
            self.send(end_line(warm_up_end(game)))
        self._warming_up = False

    def _take_early(self, line: str, why_ignored: str) -> None:
        if wishes := read_wishes(line):
            self.wishes = Wishes(*map(max, self.wishes, wishes))
        else:
            log(f"Ignored, since {why_ignored}: {line[:LONGEST_QUOTE]!r}")

    def send(self, data: bytes) -> None:
        data, self._sent_early = data.removeprefix(self._sent_early), b""
        while data:
            # A program that prints while it reads must not leave both pipes full.
            readable, writable, _ = select.select([self._output], [self._input], [])
            if readable:
                self._receive()
            if writable:
                try:
                    data = data[os.write(self._input, data) :]
                except BrokenPipeError:
                    self._give_up("standard input")

    def read_line(self, seconds: float | None = None) -> str | None:
        """The next line, stripped, or None if it does not come in time."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while b"\n" not in self._unread and len(self._unread) < _LONGEST_LINE:
            left = None if deadline is None else max(0, deadline - time.monotonic())
            if not select.select([self._output], [], [], left)[0]:
                return None
            self._receive()
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace").strip()

    def _receive(self) -> None:
        if not (data := os.read(self._output, _LONGEST_LINE)):
            self._give_up("standard output")
        self._unread += data

    def _give_up(self, closed: str) -> None:
        if self._warming_up:
            self.dismiss(PATIENCE)
            raise WarmUpError
        with suppress(subprocess.TimeoutExpired):
            os._exit(_exit_status(self._process.wait(PATIENCE)))
        sys.exit(f"The bot closed its {closed}.")

    def dismiss(self, seconds: float) -> None:
        """Ends its input, and logs what it prints until it exits or its time is up."""
        if self._dismissed:
            return
        self._dismissed = True
        os.close(self._input)
        deadline, output = time.monotonic() + seconds, self._unread
        while (left := deadline - time.monotonic()) > 0:
            sys.stderr.buffer.write(output)
            sys.stderr.buffer.flush()
            # Its exit counts as well as the pipe's end, which a child of its own may hold open.
            exited, output = self._process.poll() is not None, b""
            if select.select([self._output], [], [], 0 if exited else min(left, 0.01))[0]:
                if not (output := os.read(self._output, _LONGEST_LINE)):
                    break
            elif exited:
                break
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0, deadline - time.monotonic()))
        self._process.kill()
        os.close(self._output)


def _exit_status(status: int) -> int:
    """A process's status as a shell gives it."""
    return status if status >= 0 else 128 - status


def log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
