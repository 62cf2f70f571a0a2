"""How a long command stands: one line that changes on a terminal, and plain lines elsewhere."""

import sys
from collections.abc import Callable
from time import monotonic
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner

from arena_games.record import Fault
from arena_server.evidence import Evidence, with_evidence
from arena_tournament.text.terminal import notify

_FIRST_LINE_AFTER, _LONGEST_SILENCE = 2.0, 60.0


class Status:
    """Without a terminal, its lines come ever more seldom, and `least_silence` seconds apart."""

    def __init__(self, least_silence: float = _FIRST_LINE_AFTER) -> None:
        self._least_silence = least_silence
        self._started = self._last_line = monotonic()
        self._spinner = Spinner("dots", "Starting the bots")
        self._live = Live(self._spinner, console=Console(stderr=True), transient=True)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.stop()

    def update(self, line: Callable[[], str]) -> None:
        now = monotonic()
        silence = min(max(self._least_silence, (now - self._started) / 4), _LONGEST_SILENCE)
        if self._live.is_started:
            self._spinner.update(text=line())
        elif now - self._last_line > silence:
            self.say(line())

    def say(self, line: str) -> None:
        """Prints a line that stays."""
        self._last_line = monotonic()
        notify(line)


def fault_warning(bot: str, fault: Fault, evidence: Evidence) -> str:
    said = with_evidence(fault.message, evidence)
    return f"warning: {bot} lost a match by {fault.kind}: {said}{quoted_log(fault)}"


def quoted_log(fault: Fault) -> str:
    return "".join(f"\n  | {line}" for line in fault.log.splitlines())
