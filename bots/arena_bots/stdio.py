"""The bridge for `protocol: stdio`: `python -m arena_bots.stdio COMMAND...`.

It speaks gRPC for a program that reads each turn as a line of JSON, and answers with a line that
holds an index.
"""

import fcntl
import json
import os
import re
import select
import subprocess
import sys
import termios
import threading
import time
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from arena_bots.client import run
from arena_bots.strategy import AnyTurn, Bot, RawIndex
from arena_bots.warm_up import only_waits_for_input, warm_up_turn
from arena_games.registry import PLAYING_VARIABLE, game_class

_INDEX = re.compile(r"[0-9]{1,9}")
_LONGEST_LINE = 2**16
_LONGEST_QUOTE = 200
#: The most seconds to wait for the answer that may follow a stray line, and for a program to exit.
_PATIENCE = 1.0
#: The most seconds that a program has for its last words, after its input has ended.
_EXIT_TIME = 5.0


class _WarmUpError(Exception):
    """The program ended, or closed a stream, instead of answering the warm-up turn."""


class StrayOutputError(Exception):
    def __init__(self, line: str) -> None:
        super().__init__(
            f"the bot printed {line[:_LONGEST_QUOTE]!r}, which is not the answer to a turn. Print "
            "one line for each turn, with only the index; anything else goes to standard error"
        )


def turn_line(turn: AnyTurn) -> bytes:
    rules = game_class(turn.game)
    decision = rules.codec.schema.Decision.FromString(turn.message.decision.value)
    game = rules.from_view(turn.observation)
    fields = {
        "game": turn.game,
        "match_id": turn.match_id,
        "seat": turn.seat,
        "move_time_ms": turn.message.move_time_ms,
        "time_bank_ms": turn.message.time_bank_ms,
        "seed": turn.seed,
        "action_count": len(turn.legal_actions),
        "observation": _as_json(decision.observation),
        "legal_actions": [_action_as_json(turn.game, action) for action in turn.legal_actions],
        "action_texts": [game.action_text(action) for action in turn.legal_actions],
    }
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def _as_json(message: Message) -> dict[str, Any]:
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


@lru_cache(1 << 14)
def _action_as_json(game: str, action: Hashable) -> dict[str, Any]:
    codec = game_class(game).codec
    return _as_json(codec.schema.Action.FromString(codec.encode_action(action)))


class _Program:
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
                _ignore(line, "no turn had been sent")
            elif started:
                return

    def _warm_up(self, game: str) -> None:
        self._warming_up = True
        self.send(turn_line(warm_up_turn(game)))
        explained = False
        while not _INDEX.fullmatch((line := self.read_line(_PATIENCE)) or ""):
            if line is not None:
                _ignore(line, "it is not the index that answers the warm-up turn")
            elif self._process.poll() is not None:
                self._give_up("standard output")
            elif not explained:
                _log("No answer to the warm-up turn yet: the bot is loading, or did not flush.")
                explained = True
        while (line := self.read_line(0)) is not None:
            _ignore(line, "it follows the answer to the warm-up turn")
        self._warming_up = False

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
            self.dismiss(_PATIENCE)
            raise _WarmUpError
        with suppress(subprocess.TimeoutExpired):
            os._exit(_exit_status(self._process.wait(_PATIENCE)))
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


class Bridge(Bot):
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._game = os.environ.get(PLAYING_VARIABLE)
        self._program = self._start()

    def _start(self) -> _Program:
        try:
            return _Program(self._command, self._game)
        except _WarmUpError:
            # It may be written for another size of table, or for certain options.
            _log("The bot ended on the warm-up turn, so it is started again without one.")
            self._game = None
            return self._start()

    def choose_all(self, turns: Sequence[AnyTurn]) -> Sequence[Any]:
        return [self._choose(turn) for turn in turns]

    def _choose(self, turn: AnyTurn) -> RawIndex | StrayOutputError:
        request = turn_line(turn)
        # Printed after the last answer. Left there, it would be taken for this one.
        stray = self._program.read_line(0)
        if stray is not None:
            self._skip_output()
            return StrayOutputError(stray)
        self._program.send(request)
        line = self._program.read_line() or ""
        if not _INDEX.fullmatch(line):
            self._skip_answer(min(_PATIENCE, (turn.move_time or _PATIENCE) / 2))
            return StrayOutputError(line)
        if (extra := self._program.read_line(0)) is not None:
            self._skip_output()
            return StrayOutputError(f"{line}\n{extra}")
        return RawIndex(line)

    def _skip_output(self) -> None:
        while self._program.read_line(0) is not None:
            pass

    def _skip_answer(self, seconds: float) -> None:
        """Gets back in step after a stray line, which came before the answer or instead of it."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if _INDEX.fullmatch(self._program.read_line(left) or ""):
                self._skip_output()
                return
        # An answer could still come, during another turn. From a new process none can.
        _log("No index followed the stray line, so the bot is started again.")
        self._program.dismiss(0)
        self._program = self._start()

    def close(self) -> None:
        self._program.dismiss(_EXIT_TIME)


def _ignore(line: str, reason: str) -> None:
    _log(f"Ignored, since {reason}: {line[:_LONGEST_QUOTE]!r}")


def _log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def main(command: Sequence[str]) -> None:
    if not command:
        sys.exit("usage: python -m arena_bots.stdio COMMAND...")
    bridge = Bridge(command)
    try:
        run(bridge, name=Path(command[-1]).stem)
    finally:
        bridge.close()


if __name__ == "__main__":
    main(sys.argv[1:])
