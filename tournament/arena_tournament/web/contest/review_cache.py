"""Keeps the latest review of a contest, so that no page waits for a refit."""

import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path

from arena_tournament.model.errors import ArenaError
from arena_tournament.store.contest_database import has_contest
from arena_tournament.web.contest.review import ContestReader, ContestReview

#: Reading takes at most a fifth of one core.
_REST_FOR_WORK = 4
_SHORTEST_REST_IN_PLAY = 1.0
_PATIENCE = 0.05


class ContestCache:
    def __init__(self, folder: Path) -> None:
        self._folder, self._reader = folder, ContestReader(folder)
        self._lock = threading.Lock()
        self._done: Future[ContestReview] | None = None
        self._reading: Future[ContestReview] | None = None
        self._rested_at = 0.0

    def current(self) -> ContestReview:
        """Returns the review, which may be some seconds old. Raises `ArenaError`."""
        with self._lock:
            done, reading = self._done, self._reading
            if done and (reading or time.monotonic() < self._rested_at):
                return done.result()
            if reading is None:
                reading = self._reading = Future()
                threading.Thread(target=self._read, args=[reading], daemon=True).start()
        return (done if done and not wait([reading], _PATIENCE).done else reading).result()

    def if_any(self) -> ContestReview | None:
        """Returns the review, unless the folder has no contest or cannot be read."""
        with suppress(ArenaError):
            return self.current() if has_contest(self._folder) else None
        return None

    def _read(self, reading: Future[ContestReview]) -> None:
        started = time.thread_time()
        try:
            review = self._reader.read()
        except Exception as error:
            self._rest_after(reading, started, 0)
            reading.set_exception(error)
        else:
            self._rest_after(reading, started, _SHORTEST_REST_IN_PLAY * review.running)
            reading.set_result(review)

    def _rest_after(self, reading: Future[ContestReview], started: float, shortest: float) -> None:
        rest = max(shortest, _REST_FOR_WORK * (time.thread_time() - started))
        with self._lock:
            self._done, self._reading, self._rested_at = reading, None, time.monotonic() + rest
