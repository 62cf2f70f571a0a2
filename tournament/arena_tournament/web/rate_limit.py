"""A limit on how often something may happen, kept in memory."""

import math
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable

from arena_tournament.text.amounts import span_text
from arena_tournament.web.errors import TooOftenError

#: Beyond so many keys, the one that was used longest ago is forgotten.
_MOST_KEYS = 10_000


class RateLimit:
    """Allows each key `most` uses in any span of `seconds`."""

    def __init__(
        self, most: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._uses: OrderedDict[Hashable, deque[float]] = OrderedDict()
        self._lock = threading.Lock()

    def check(self, key: Hashable, rule: str) -> None:
        """Counts a use, or else raises an error that gives the rule and the time to wait."""
        with self._lock:
            now, uses = self._clock(), self._uses.setdefault(key, deque(maxlen=self._most))
            self._uses.move_to_end(key)
            if len(self._uses) > _MOST_KEYS:
                self._uses.popitem(last=False)
            if len(uses) == self._most and (wait := uses[0] + self._seconds - now) > 0:
                raise TooOftenError(f"{rule}; try again in {span_text(wait)}", math.ceil(wait))
            uses.append(now)
