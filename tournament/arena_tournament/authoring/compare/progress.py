"""How a comparison stands: one line that changes on a terminal, and plain lines elsewhere."""

import sys
from time import monotonic
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner

from arena_server.evidence import with_evidence
from arena_tournament.authoring.compare.duel import Duel
from arena_tournament.authoring.compare.report import heading, status_line
from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.text.terminal import notify

_FIRST_LINE_AFTER, _LONGEST_SILENCE = 2.0, 60.0


class ComparisonProgress:
    def __init__(self, duel: Duel, tally: Tally) -> None:
        self._duel, self._tally = duel, tally
        self._started = self._last_line = monotonic()
        self._told_of_faults: set[str] = set()
        self._spinner = Spinner("dots", "Starting the bots")
        self._live = Live(self._spinner, console=Console(stderr=True), transient=True)

    def __enter__(self) -> Self:
        notify(heading(self._duel, self._tally))
        if sys.stderr.isatty():
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.stop()

    def update(self) -> None:
        for name, fault in self._tally.first_faults.items():
            if name not in self._told_of_faults:
                self._told_of_faults.add(name)
                log = "".join(f"\n  | {line}" for line in fault.log.splitlines())
                said = with_evidence(fault.message, self._tally.first_evidence.get(name, {}))
                notify(f"warning: {name} lost a match by {fault.kind}: {said}{log}")
        now = monotonic()
        silence = min(max(_FIRST_LINE_AFTER, (now - self._started) / 4), _LONGEST_SILENCE)
        if self._live.is_started:
            self._spinner.update(text=status_line(self._tally))
        elif now - self._last_line > silence and not self._tally.finished:
            self._last_line = now
            notify(status_line(self._tally))
