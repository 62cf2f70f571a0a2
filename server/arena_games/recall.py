"""Remembers what recurring pieces of messages decode to.

Reading a message field by field from Python takes several times as long as looking its pieces up.
So a codec may cut the referee's own encoding into pieces by rule of thumb. A piece counts only if
it is exactly what the encoder writes, which makes a wrong cut harmless: the codec then reads the
whole message with the generated classes.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")
#: A list, encoded and decoded.
_List = tuple[bytes, tuple[Value, ...]]

_MOST_PIECES = 1 << 14


class UnusualEncodingError(Exception):
    """Some bytes are not as the referee writes them, though protobuf may allow them."""


class _Remembered(dict[bytes, Value]):
    def __init__(self, decode: Callable[[bytes], Value], most: int) -> None:
        self._decode, self._most = decode, most

    def __missing__(self, piece: bytes) -> Value:
        if len(self) >= self._most:
            self.clear()
        value = self[piece] = self._decode(piece)
        return value


def remembered(
    decode: Callable[[bytes], Value], most: int = _MOST_PIECES
) -> Callable[[bytes], Value]:
    """`decode` with a cache, in which a hit takes half the time that it does in `lru_cache`."""
    return _Remembered(decode, most).__getitem__


def piece_decoder(
    message_type: Any,
    read: Callable[[Any], Value],
    encode: Callable[[Value], bytes],
    tag: bytes = b"",
) -> Callable[[bytes], Value]:
    """A remembered inverse of `encode`, for pieces that have lost their first bytes, `tag`.

    `read` takes the value from a message. Any other piece raises `UnusualEncodingError`, or
    protobuf's `DecodeError`.
    """

    def decode(piece: bytes) -> Value:
        data = tag + piece if piece else b""
        value = read(message_type.FromString(data))
        if encode(value) != data:
            raise UnusualEncodingError
        return value

    return remembered(decode)


class GrowingLists(Generic[Value]):
    """Decodes lists that come again and again, each time longer, as a match's history does.

    It remembers the latest list with each beginning, and decodes only what has been added to it.
    `decode` must give for two lists joined the two results joined.
    """

    #: So many bytes tell nearly all matches apart. A shorter list is quick to decode anyway.
    _BEGINNING = 80
    #: Of the lists in one generation. A decoded item takes about as much again as its bytes.
    _MOST_BYTES = 1 << 20

    def __init__(self, decode: Callable[[bytes], tuple[Value, ...]]) -> None:
        self._decode = decode
        self._recent: dict[bytes, _List[Value]] = {}
        self._older = self._recent.copy()
        self._bytes = 0
        self._last: _List[Value] = b"", ()

    def decode(self, data: bytes) -> tuple[Value, ...]:
        last = self._last
        if last[0] is not data:
            is_short = len(data) < self._BEGINNING
            last = self._last = (data, self._decode(data)) if is_short else self._continue(data)
        return last[1]

    def _continue(self, data: bytes) -> _List[Value]:
        beginning = data[: self._BEGINNING]
        known = self._recent.get(beginning)
        if known is None:
            known = self._older.pop(beginning, (b"", ()))
        else:
            self._bytes -= len(known[0])
        start, items = known
        if data.startswith(start):
            items += self._decode(data[len(start) :])
        else:
            items = self._decode(data)
        known = self._recent[beginning] = data, items
        self._bytes += len(data)
        if self._bytes > self._MOST_BYTES:
            self._older, self._recent, self._bytes = self._recent, {}, 0
        return known
