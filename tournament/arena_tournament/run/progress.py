"""How far a league has come: a bar on a terminal, and plain lines elsewhere."""

import sys
from time import monotonic
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from arena_tournament.text.amounts import span_text
from arena_tournament.text.terminal import notify

_FIRST_LINE_AFTER, _LONGEST_SILENCE = 2.0, 60.0


class LeagueProgress:
    def __init__(self, done: int, total: int) -> None:
        self.done, self.total, self.faults = done, total, 0
        self._done_before = done
        self._started = self._last_line = monotonic()
        self._bar = Progress(
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.description}"),
            console=Console(stderr=True),
            refresh_per_second=2,
            transient=True,
            disable=not sys.stderr.isatty(),
        )
        self._task = self._bar.add_task(self._status(), total=total, completed=done)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._bar.disable:
            self._bar.stop()
        played, seconds = self.done - self._done_before, monotonic() - self._started
        notify(f"Played {played:,} matches in {seconds:,.1f} s{self._faults_text()}.")

    def advance(self, matches: int, faults: int) -> None:
        self.done += matches
        self.faults += faults
        now = monotonic()
        silence = min(max(_FIRST_LINE_AFTER, (now - self._started) / 4), _LONGEST_SILENCE)
        if not self._bar.disable:
            self._bar.update(
                self._task, total=self.total, completed=self.done, description=self._status()
            )
        elif now - self._last_line > silence and self.done < self.total:
            self._last_line = now
            notify(self._status())

    def _faults_text(self) -> str:
        return f", with {self.faults:,} fault{'s' * (self.faults > 1)}" if self.faults else ""

    def _status(self) -> str:
        status = f"{self.done:,} of {self.total:,} matches{self._faults_text()}"
        if played := self.done - self._done_before:
            left = (monotonic() - self._started) / played * (self.total - self.done)
            status += f"; about {span_text(left)} left"
        return status
