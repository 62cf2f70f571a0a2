"""The bridge for `protocol: stdio`: `python -m arena_bots.stdio COMMAND...`.

It speaks gRPC for a program that reads each turn as a line of JSON, and answers with a line.
"""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena_bots.client import run
from arena_bots.stdio_lines import StrayOutputError, end_line, read_answer, turn_line
from arena_bots.stdio_program import PATIENCE, Program, WarmUpError, log
from arena_bots.strategy import AnyTurn, Bot
from arena_games.registry import PLAYING_VARIABLE
from arena_proto.v1 import arena_pb2

__all__ = ["Bridge", "StrayOutputError", "main", "turn_line"]

#: The most seconds that a program has for its last words, after its input has ended.
_EXIT_TIME = 5.0


class Bridge(Bot):
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._game = os.environ.get(PLAYING_VARIABLE)
        self._program = self._start()
        self.one_match_at_a_time = self._program.wishes.one_match_at_a_time

    def _start(self) -> Program:
        try:
            return Program(self._command, self._game)
        except WarmUpError:
            # It may be written for another size of table, or for certain options.
            log("The bot ended on the warm-up turn, so it is started again without one.")
            self._game = None
            return self._start()

    def choose_all(self, turns: Sequence[AnyTurn]) -> Sequence[Any]:
        return [self._choose(turn) for turn in turns]

    def match_ended(self, end: arena_pb2.MatchEnd) -> None:
        if self._program.wishes.match_ends:
            self._program.send(end_line(end))

    def _choose(self, turn: AnyTurn) -> int | Exception:
        request = turn_line(turn)
        # Printed after the last answer. Left there, it would be taken for this one.
        stray = self._program.read_line(0)
        if stray is not None:
            self._skip_output()
            return StrayOutputError(stray)
        self._program.send(request)
        line = self._program.read_line() or ""
        if (answer := read_answer(line, turn)) is None:
            self._skip_answer(turn, min(PATIENCE, (turn.move_time or PATIENCE) / 2))
            return StrayOutputError(line, turn)
        if (extra := self._program.read_line(0)) is not None:
            self._skip_output()
            return StrayOutputError(f"{line}\n{extra}")
        turn.note(answer.note)
        return answer.choice

    def _skip_output(self) -> None:
        while self._program.read_line(0) is not None:
            pass

    def _skip_answer(self, turn: AnyTurn, seconds: float) -> None:
        """Gets back in step after a stray line, which came before the answer or instead of it."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if read_answer(self._program.read_line(left) or "", turn):
                self._skip_output()
                return
        # An answer could still come, during another turn. From a new process none can.
        log("No answer followed the stray line, so the bot is started again.")
        self._program.dismiss(0)
        self._program = self._start()

    def close(self) -> None:
        self._program.dismiss(_EXIT_TIME)


def main(command: Sequence[str]) -> None:
    if not command:
        sys.exit("usage: python -m arena_bots.stdio COMMAND...")
    bridge = Bridge(command)
    try:
        run(bridge, name=Path(command[-1]).stem, one_match_at_a_time=bridge.one_match_at_a_time)
    finally:
        bridge.close()


if __name__ == "__main__":
    main(sys.argv[1:])
