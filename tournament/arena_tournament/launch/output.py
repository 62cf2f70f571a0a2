"""What bots write, kept within bounds."""

_MOST_BYTES = 128 * 2**10
_TAIL_BYTES = 2000
_TAIL_LINES = 12


class Output:
    """One bot's output since it was last taken. A flood loses its middle."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._rest = b""
        self._dropped = 0

    def add(self, data: bytes) -> None:
        room = max(0, _MOST_BYTES - len(self._head))
        self._head += data[:room]
        rest = self._rest + data[room:]
        self._rest = rest[-_TAIL_BYTES:]
        self._dropped += len(rest) - len(self._rest)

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
    """The last lines that one process wrote."""

    def __init__(self) -> None:
        self._data = b""

    def add(self, data: bytes) -> None:
        self._data = (self._data + data)[-_TAIL_BYTES:]

    def __str__(self) -> str:
        return "\n".join(self._data.decode(errors="replace").strip().splitlines()[-_TAIL_LINES:])
