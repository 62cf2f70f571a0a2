"""What bots write, kept within bounds."""

import re
from itertools import pairwise

_MOST_BYTES = 128 * 2**10
_END_BYTES = 2000
#: Enough for the tracebacks of many turns of one batch.
_TAIL_BYTES = 64 * 2**10
_SHOWN_LINES, _SHOWN_CHARACTERS = 12, 2000
_LINES_AT_THE_ERROR = 4
#: The SDK and the starters write this before an exception. A panic in Rust comes before its match.
_MATCH_HEADING = re.compile(r"^(?=(?:[\d/: ]{20})?In match \w+:)", re.MULTILINE)
_MATCH_CLOSING = re.compile(r"^That was in match \w+\.\n", re.MULTILINE)
#: Node, Java, Go, Rust and C++ say what went wrong first, and where after it.
_ERROR_LINE = re.compile(
    r"(In match \w+: |Caused by: |Uncaught )?[\w.$]*(Error|Exception)\b|panic: |fatal error: "
    r"|thread .* panicked at|terminate called|[\d/: ]{20}In match "
)


class Output:
    """One bot's output since it was last taken. A flood loses its middle."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._rest = b""
        self._dropped = 0
        self._in_a_line = False

    def add(self, data: bytes) -> None:
        room = max(0, _MOST_BYTES - len(self._head))
        self._head += data[:room]
        rest = self._rest + data[room:]
        self._rest = rest[-_END_BYTES:]
        self._dropped += len(rest) - len(self._rest)
        self._in_a_line = not data.endswith(b"\n")

    def remark(self, text: str) -> None:
        """Adds a line of ours."""
        self.add(("\n" * self._in_a_line + f"[arena] {text}\n").encode())

    def take(self) -> str:
        text = self._head.decode(errors="replace")
        if self._dropped:
            text += (
                f"\n[arena] {self._dropped} bytes were dropped: output is capped at "
                f"{_MOST_BYTES >> 10} KB for each block of matches\n"
            )
        text += self._rest.decode(errors="replace")
        self._head, self._rest, self._dropped = bytearray(), b"", 0
        return text


class Tail:
    """What one process wrote last. As a string, it is the few lines that a fault keeps."""

    def __init__(self) -> None:
        self._data = b""

    def add(self, data: bytes) -> None:
        self._data = (self._data + data)[-_TAIL_BYTES:]

    def clear(self) -> None:
        self._data = b""

    def about(self, match_id: str) -> str:
        """Returns the last lines, without the exceptions of other matches."""
        text = self._data.decode(errors="replace")
        cuts = {found.start() for found in _MATCH_HEADING.finditer(text)}
        cuts |= {found.end() for found in _MATCH_CLOSING.finditer(text)}
        # The start of a full tail is the rest of some other match's exception.
        if len(self._data) < _TAIL_BYTES or not cuts:
            cuts.add(0)
        parts = (text[start:end] for start, end in pairwise([*sorted(cuts), None]))
        # A part that names no match stays: what came before the exception may explain it.
        kept = (
            part
            for part in parts
            if f"n match {match_id}" in part
            or not (_MATCH_HEADING.match(part) or _MATCH_CLOSING.search(part))
        )
        return _last_lines("".join(kept))

    def __str__(self) -> str:
        return _last_lines(self._data.decode(errors="replace"))


def _last_lines(text: str) -> str:
    """Shortens output to its end, and the last error's own words if they come before that."""
    lines = text.strip().splitlines()
    errors = (place for place in reversed(range(len(lines))) if _ERROR_LINE.match(lines[place]))
    error = next(errors, len(lines))
    end = "\n".join(lines[-_SHOWN_LINES:])
    if len("\n".join(lines[error:])) <= min(len(end), _SHOWN_CHARACTERS):
        return end[-_SHOWN_CHARACTERS:]
    half = _SHOWN_CHARACTERS // 2
    start = "\n".join(lines[error : error + _LINES_AT_THE_ERROR])
    rest = lines[error + _LINES_AT_THE_ERROR :][_LINES_AT_THE_ERROR + 1 - _SHOWN_LINES :]
    return "\n".join([start[:half], "...", "\n".join(rest)[5 - half :]]).rstrip()
