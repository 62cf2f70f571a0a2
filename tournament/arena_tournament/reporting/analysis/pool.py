"""Judges many seats on several cores, and none that the cache already has."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from queue import LifoQueue
from typing import NamedTuple

from arena_tournament.launch.linux import usable_cores
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.analysis.cache import cached_moves, save, seat_key
from arena_tournament.reporting.analysis.moves import JudgedMove
from arena_tournament.reporting.analysis.process import JudgeProcess

#: So many seats wait for each process, which keeps them busy behind a long match.
_WAITING = 8


class JudgedSeat(NamedTuple):
    match: str
    deal: str
    seat: int
    moves: list[JudgedMove]


def judged_seat(process: JudgeProcess, match: StoredMatch, seat: int) -> JudgedSeat:
    key = seat_key(match, seat)
    if (moves := cached_moves(key)) is None:
        moves = process.judge(match, seat)
        save(key, moves)
    return JudgedSeat(match.id, match.deal, seat, moves)


def judged_seats(
    seats: Iterable[tuple[StoredMatch, int]], workers: int | None = None
) -> Iterator[JudgedSeat]:
    """Yields them in their order. By default there is a worker for each core."""
    processes = [JudgeProcess() for _ in range(workers or usable_cores())]
    free: LifoQueue[JudgeProcess] = LifoQueue()

    def judge(match: StoredMatch, seat: int) -> JudgedSeat:
        process = free.get()
        try:
            return judged_seat(process, match, seat)
        finally:
            free.put(process)

    with ExitStack() as stack:
        for process in processes:
            free.put(stack.enter_context(closing(process)))
        threads = stack.enter_context(ThreadPoolExecutor(len(processes)))
        # On the way out, this frees the threads before they are waited for.
        for process in processes:
            stack.callback(process.kill)
        pending: deque[Future[JudgedSeat]] = deque()
        for match, seat in seats:
            pending.append(threads.submit(judge, match, seat))
            if len(pending) > _WAITING * len(processes):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
