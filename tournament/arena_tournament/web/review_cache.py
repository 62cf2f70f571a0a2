"""Keeps the latest review, so that pages stay quick and leave the processor to a running league."""

import threading
import time
from concurrent.futures import Future, wait
from pathlib import Path

from arena_tournament.store.history import History
from arena_tournament.web.review import Review, read_review, revision_of

_SHORTEST_REST = 1.0
#: Reading takes at most a tenth of one core.
_REST_FOR_WORK = 9
_PATIENCE = 0.1


class ReviewCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._latest: Review | None = None
        self._reading: Future[Review] | None = None
        self._rested_at = 0.0

    def current(self) -> Review:
        """Returns the review, which during a run may be some seconds old. Raises `ArenaError`."""
        with History(self._folder, untouched=True) as results:
            running, origin = results.running, results.origin
            revision = revision_of(results, running)
        with self._lock:
            latest = self._latest
            if latest and latest.revision == revision:
                return latest
            continues = running and latest and latest.boards and latest.origin == origin
            may_lag = latest if continues else None
            if may_lag and (self._reading or time.monotonic() < self._rested_at):
                return may_lag
            began_earlier = self._reading is not None
            if self._reading is None:
                self._reading = Future()
                threading.Thread(target=self._read, args=[self._reading], daemon=True).start()
            reading = self._reading
        if may_lag and not wait([reading], _PATIENCE).done:
            return may_lag
        review = reading.result()
        is_outdated = began_earlier and (not running or review.origin != origin)
        return self.current() if is_outdated else review

    def _read(self, reading: Future[Review]) -> None:
        started = time.thread_time()
        review: Review | None = None
        try:
            review = read_review(self._folder)
        except Exception as error:
            reading.set_exception(error)
        finally:
            with self._lock:
                rest = max(_SHORTEST_REST, _REST_FOR_WORK * (time.thread_time() - started))
                self._latest, self._reading, self._rested_at = review, None, time.monotonic() + rest
        if review:
            reading.set_result(review)
