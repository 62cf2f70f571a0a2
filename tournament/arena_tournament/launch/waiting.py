"""How much of a turn a bot spent waiting for a core behind other people's processes."""

from collections.abc import Sequence
from heapq import nlargest
from time import monotonic, process_time
from typing import NamedTuple

from arena_server.clock import Meter, Timing
from arena_tournament.launch import core_times, linux
from arena_tournament.launch.core_times import CoreTimes, ThreadTimes

#: A message and its answer pass through about so many threads on either side, and each waits.
_HANDOVERS = 5
#: The share of a move time below which a turn is not worth measuring.
_GRAIN = 0.1
_NOISE = 0.002


class Usage(NamedTuple):
    """What the cores did during one turn, in seconds."""

    #: The bot's processor time, and its threads' times.
    processor: float
    threads: Sequence[ThreadTimes]
    #: The thread that keeps the clock, and the processor time of its whole process.
    referee: ThreadTimes
    referee_processor: float
    #: For the average core: the time taken by other programs, and by a virtual machine's host.
    foreign: float
    stolen: float = 0.0


def charge(usage: Usage, wall: float, gaps: float, threads: int, waiting_now: bool) -> Timing:
    """Times a turn of `wall` seconds, for `gaps` of which the referee did not run.

    `threads` is how many cores the bot is meant to have. With `waiting_now` it is still in a wait,
    which Linux has not counted yet.
    """
    # A gap in which the referee wanted a core may be the bot's doing, so it counts as a wait.
    paused = max(0.0, gaps - usage.referee.waited)
    ours = usage.processor + usage.referee_processor
    # So much of each thread's wait is more than all our other threads can account for.
    unexplained = (max(0.0, thread.waited - (ours - thread.ran)) for thread in usage.threads)
    # Threads may have waited side by side, so only as many count as pass a message on in turn.
    certain = sum(nlargest(_HANDOVERS, unexplained))
    one_wait = max(one.waited / max(1, one.runs) for one in (*usage.threads, usage.referee))
    all_waits = sum(thread.waited for thread in usage.threads)
    all_waits += max(_HANDOVERS * one_wait, gaps - paused)
    # A thread's waits go with it when it ends.
    in_ended_threads = usage.processor - sum(thread.ran for thread in usage.threads)
    uncounted = waiting_now or in_ended_threads > usage.processor / 10 + _NOISE
    behind_others = max(certain, usage.foreign if uncounted else min(all_waits, usage.foreign))
    # Whatever waited, the bot pays for the processor time that it got.
    most = wall - paused - max(0.0, usage.processor / threads - paused)
    excused = max(0.0, min(behind_others + usage.stolen, most))
    return Timing(wall - paused - excused, usage.processor, excused)


class _Reading(NamedTuple):
    at: float
    family: list[int]
    processor: float
    threads: dict[str, ThreadTimes]
    referee: ThreadTimes
    referee_processor: float
    cores: CoreTimes


class ProcessMeter(Meter):
    """Measures a process and its descendants, which are meant to have `threads` cores.

    A process can end without leaving its time to its parent, and would then pass for another
    program. So a turn in which one is seen to end has no wait excused.
    """

    def __init__(self, pid: int, move_time: float, threads: int) -> None:
        self._pid, self._threads, self._grain = pid, threads, move_time * _GRAIN
        self._start = self._latest = self._read()
        self._seen: set[int] = set()
        #: The first thing that is timed is its start, in which scripts come and go harmlessly.
        self._turns = -1

    def start(self) -> None:
        self._turns += 1
        # A reading costs more than a quick turn, so one that is recent enough stands in.
        if self._turns == 1 or monotonic() - self._latest.at > self._grain:
            self._latest = self._read()
        self._start, self._seen = self._latest, set(self._latest.family)

    def glance(self, wall: float) -> None:
        if wall > self._grain:
            self._seen.update(linux.family_of(self._pid))

    def measure(self, wall: float, gaps: float, answered: bool) -> Timing | None:
        if wall <= self._grain:
            return None
        before = self._start
        now = self._latest = self._read()
        self._seen.update(now.family)
        processor = max(0.0, now.processor - before.processor)
        referee_processor = now.referee_processor - before.referee_processor
        not_foreign = now.cores.idle - before.cores.idle + processor + referee_processor
        stolen = (now.cores.stolen - before.cores.stolen) / now.cores.cores
        usage = Usage(
            processor,
            [
                new.since(before.threads.get(name, ThreadTimes()))
                for name, new in now.threads.items()
            ],
            now.referee.since(before.referee),
            referee_processor,
            max(0.0, now.at - before.at - not_foreign / now.cores.cores - stolen),
            stolen,
        )
        if self._turns and len(self._seen) > len(now.family):
            paused = max(0.0, gaps - usage.referee.waited)
            return Timing(wall - paused, processor, 0.0)
        waiting_now = not answered and core_times.any_runnable(now.family)
        return charge(usage, wall, gaps, self._threads, waiting_now)

    def _read(self) -> _Reading:
        family = linux.family_of(self._pid)
        return _Reading(
            monotonic(),
            family,
            core_times.processor_time(family),
            core_times.thread_times(family),
            core_times.own_thread_times(),
            process_time(),
            core_times.core_times(),
        )


def meter_for(pid: int, move_time: float | None, threads: int) -> Meter | None:
    """Returns None where there is no clock, or the system does not count waits."""
    if move_time is None or not core_times.waits_are_counted():
        return None
    try:
        return ProcessMeter(pid, move_time, threads)
    except OSError:
        return None
