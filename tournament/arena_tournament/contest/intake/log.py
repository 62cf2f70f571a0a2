"""A submission's log and reason, as its team may read them."""

import re
import threading
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from arena_tournament.text.paths import without_paths
from arena_tournament.text.terminal import printable

_USER_IN_AN_ADDRESS = re.compile(r"(?<=://)[^/\s]{1,500}@")
_IN_A_SNAPSHOT = re.compile(r"(?<![\w./-])(/bot/|/[^\s\"']{0,300}/snapshots/[0-9a-f]{16}/)")
_FIRST_LINES, _LAST_LINES, _LONGEST_LINE = 50, 250, 500


class Log:
    """Lines from any thread. A flood loses its middle."""

    def __init__(self) -> None:
        self._first: list[str] = []
        self._last: deque[str] = deque(maxlen=_LAST_LINES)
        self._count, self._lock = 0, threading.Lock()

    def add(self, line: str) -> None:
        with self._lock:
            (self._first if self._count < _FIRST_LINES else self._last).append(line)
            self._count += 1

    def __str__(self) -> str:
        with self._lock:
            dropped = self._count - len(self._first) - len(self._last)
            gap = [f"[arena] {dropped:,} lines are left out"] if dropped else []
            return "\n".join([*self._first, *gap, *self._last])


def scrubbed(text: str, folder: Path, secrets: Iterable[str]) -> str:
    """Takes out credentials and the paths of this machine, and shortens long lines.

    Paths within `folder`, or within the bot's snapshot, are left relative to it.
    """
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    text = text.replace(f"{folder}/", "").replace(str(folder), ".")
    lines = _USER_IN_AN_ADDRESS.sub("", text).split("\n")
    text = "\n".join(line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE) for line in lines)
    return printable(without_paths(_IN_A_SNAPSHOT.sub("", text))).encode(errors="replace").decode()
