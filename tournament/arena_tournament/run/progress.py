"""How far a league has come: a bar on a terminal, and plain lines elsewhere."""

import sys
from collections import Counter, defaultdict
from time import monotonic
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.run.disturbances import Disturbances
from arena_tournament.schedule.slow_bots import slow_bots, stalling_bots
from arena_tournament.text.amounts import duration_text, span_text
from arena_tournament.text.terminal import notify

_FIRST_LINE_AFTER, _LONGEST_SILENCE = 2.0, 60.0


class LeagueProgress:
    def __init__(self, done: int, total: int) -> None:
        self.done, self.total, self.faults = done, total, 0
        self._done_before = done
        self._disturbances = Disturbances()
        # By board, and then by bot.
        self._matches: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._seconds_a_match: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._slow: dict[str, set[str]] = {}
        self._told_of: set[str] = set()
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
        self._disturbances.tell_of_deaths()

    def advance(self, block: Block, result: BlockResult) -> None:
        self.done += len(block.numbers)
        self.faults += result.faults
        self._disturbances.take(result)
        self._look_for_slow_bots(block, result)
        now = monotonic()
        silence = min(max(_FIRST_LINE_AFTER, (now - self._started) / 4), _LONGEST_SILENCE)
        if not self._bar.disable:
            self._bar.update(
                self._task, total=self.total, completed=self.done, description=self._status()
            )
        elif now - self._last_line > silence and self.done < self.total:
            self._last_line = now
            notify(self._status())

    def _look_for_slow_bots(self, block: Block, result: BlockResult) -> None:
        board, played = block.conditions.board, len(block.numbers)
        matches, means = self._matches[board], self._seconds_a_match[board]
        for name, seconds in zip(block.slots, result.thinking, strict=True):
            means[name] = (means.get(name, 0.0) * matches[name] + seconds) / (
                matches[name] + played
            )
            matches[name] += played
        stalling = stalling_bots(result.stalls)
        self._slow[board] = slow_bots(means) | stalling
        for name in sorted(self._slow[board] - self._told_of):
            self._told_of.add(name)
            how = f"takes {duration_text(means[name])} a match"
            if name in stalling:
                how = f"spent {duration_text(result.stalls[name])} failing to start"
            notify(f"{name} is slowing the league: it {how} on {board}. Other tables go first.")

    def _faults_text(self) -> str:
        return f", with {self.faults:,} fault{'s' * (self.faults > 1)}" if self.faults else ""

    def _status(self) -> str:
        status = f"{self.done:,} of {self.total:,} matches{self._faults_text()}"
        if played := self.done - self._done_before:
            left = (monotonic() - self._started) / played * (self.total - self.done)
            status += f"; about {span_text(left)} left"
        if slow := sorted(set().union(*self._slow.values())):
            status += f"; slowed by {', '.join(slow[:3])}{' and others' * (len(slow) > 3)}"
        return status
