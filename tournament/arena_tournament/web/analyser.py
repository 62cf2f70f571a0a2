"""Does the analyses that visitors ask for, in the background and within a share of one core."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from arena_tournament.model.errors import ArenaError
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.analysis.pool import JudgedSeat, judged_seat
from arena_tournament.reporting.analysis.process import JudgeProcess

#: Judges a seat of a match.
JudgeSeat = Callable[[StoredMatch, int], JudgedSeat]
#: Yields None after each piece of its work, and its result at the end.
Work = Callable[[JudgeSeat], Iterator[Any]]

_NICENESS = 10
_MOST_JOBS, _MOST_RESULTS = 16, 256
#: Seconds after which a job that nobody asks about is dropped, and an idle process ends.
_PATIENCE = 10.0
_LONGEST_PIECE, _RETRY_AFTER = 300.0, 60.0


class Allowance:
    """Processor time that comes back at `share` of a core, up to `most` seconds."""

    def __init__(
        self, share: float = 0.1, most: float = 60.0, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._share, self._most, self._clock = share, most, clock
        self._left, self._counted_at = most, clock()

    def spend(self, seconds: float) -> float:
        """Returns how long to rest before any more is spent."""
        now = self._clock()
        earned = self._share * (now - self._counted_at)
        self._left, self._counted_at = min(self._most, self._left + earned) - seconds, now
        return max(0.0, -self._left / self._share)


@dataclass
class _Job:
    pieces: Iterator[Any]
    asked_at: float = 0.0


class Analyser:
    """One thread with one judge's process, which exist only while there is work."""

    def __init__(self, allowance: Allowance | None = None) -> None:
        self._allowance = allowance or Allowance()
        self._changed = threading.Condition()
        self._jobs: OrderedDict[str, _Job] = OrderedDict()
        self._results: OrderedDict[str, tuple[Any, float]] = OrderedDict()
        self._process = JudgeProcess(_NICENESS)
        self._working = False

    def result(self, key: str) -> Any:
        """What a recent job gave, which may be an `ArenaError`, or None."""
        result, ended = self._results.get(key, (None, 0.0))
        may_pass = isinstance(result, ArenaError) and time.monotonic() - ended > _RETRY_AFTER
        return None if may_pass else result

    def ask(self, key: str, work: Work) -> None:
        """Has the work done if there is room for it. Ask again until there is a result."""
        with self._changed:
            if key not in self._jobs and len(self._jobs) < _MOST_JOBS:
                self._jobs[key] = _Job(work(self._judge_seat))
            if job := self._jobs.get(key):
                job.asked_at = time.monotonic()
            self._changed.notify()
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while chosen := self._next_job():
            key, job = chosen
            started = time.thread_time()
            try:
                result = next(job.pieces)
            except Exception as error:
                result = error if isinstance(error, ArenaError) else ArenaError(repr(error))
            if result is not None:
                self._finish(key, result)
            time.sleep(self._allowance.spend(time.thread_time() - started))

    def _next_job(self) -> tuple[str, _Job] | None:
        """The jobs take turns, so that a bot's many matches do not hold up a replay."""
        with self._changed:
            while self._changed.wait_for(lambda: self._jobs, _PATIENCE):
                key, job = self._jobs.popitem(last=False)
                if time.monotonic() - job.asked_at < _PATIENCE:
                    self._jobs[key] = job
                    return key, job
            self._replace_process()
            self._working = False
            return None

    def _finish(self, key: str, result: Any) -> None:
        with self._changed:
            del self._jobs[key]
            self._results[key] = result, time.monotonic()
            if len(self._results) > _MOST_RESULTS:
                self._results.popitem(last=False)

    def _judge_seat(self, match: StoredMatch, seat: int) -> JudgedSeat:
        process, before = self._process, self._process.seconds
        deadline = threading.Timer(_LONGEST_PIECE, process.kill)
        deadline.daemon, started = True, time.monotonic()
        deadline.start()
        try:
            judged = judged_seat(process, match, seat)
        except ArenaError:
            # A process that was killed has not said what it took.
            self._allowance.spend(time.monotonic() - started)
            self._replace_process()
            raise
        finally:
            deadline.cancel()
        self._allowance.spend(process.seconds - before)
        return judged

    def _replace_process(self) -> None:
        self._process.close()
        self._process = JudgeProcess(_NICENESS)
