"""The text of a results file as a stream, however it was compressed and encoded."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

from arena_tournament.model.errors import InputError
from arena_tournament.text.encoding import unicode_encoding, with_line_feeds
from arena_tournament.text.terminal import notify

_PART_SIZE = 2**20
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP = b"PK\x03\x04"
_WORKBOOK = "a workbook; save its sheet as CSV"
_ZSTANDARD = "compressed with Zstandard; use `zstd -dc FILE | tournament rate -`"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": _WORKBOOK,
    b"\x28\xb5\x2f\xfd": _ZSTANDARD,
    b"\x50\x2a\x4d\x18": _ZSTANDARD,
    b"7z\xbc\xaf": "a 7-Zip archive; unpack it first",
    b"PAR1": "a Parquet file; convert it to CSV",
    b"SQLite format": "a database; `tournament leaderboard` takes a results folder",
    b"version https://git-lfs": "only a Git LFS pointer; get the file with `git lfs pull`",
}
_MARK_BAD_BYTES = "arena_tournament.mark_bad_bytes"
_BAD_BYTE = re.compile("[\udc00-\udcff]")
# Latin-1 stands in for the five bytes that Windows leaves out, so no two names merge.
_WINDOWS = {0xDC00 + b: bytes([b]).decode("cp1252", "ignore") or chr(b) for b in range(256)}
_PGN_TAG = re.compile(r'^[ \t]*\[\s*(?:Event|White|Black|Result)\s+"', re.M)
#: A line such as people put around JSON that they paste.
JSON_REMARK = r"(?:#|//|```).*"
_JSON = re.compile(rf"(?:\s|{JSON_REMARK})*+" r'(\[\s*\{|\{\s*"|\[\s*\]\s*$)')


def _mark_bad_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + b) for b in error.object[error.start : error.end]), error.end


codecs.register_error(_MARK_BAD_BYTES, _mark_bad_bytes)


class Source:
    """A file, or standard input for "-". Close it after use."""

    def __init__(
        self,
        path: Path,
        encoding: str | None = None,
        encoding_advice: str = "name the encoding with --encoding",
    ) -> None:
        self._advice = encoding_advice
        self.name = "standard input" if str(path) == "-" else str(path)
        self._given = self._encoding = encoding
        self._parts = self._read(path)
        #: The first part of the text, by which its format is known.
        self.start = next(self._parts, "")

    def close(self) -> None:
        self._parts.close()

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    @property
    def is_json(self) -> bool:
        return bool(_JSON.match(self.start))

    @property
    def is_pgn(self) -> bool:
        """Whether a tag comes before any row that could be a header or hold a game in a cell."""
        tag = _PGN_TAG.search(self.start)
        above = self.start[: tag.start()] if tag else ""
        return (
            bool(tag) and not re.search(r'[,;\t|] *"\[|[,;\t|] *"\s*$', above) and not self.is_json
        )

    def parts(self, mixed: bool = False) -> Iterator[str]:
        """Yields the text in parts that end with whole lines. It can be read once.

        With `mixed`, UTF-8 and Windows-1252 may alternate, as in collections from many hands.
        """
        line, only_ascii, windows = 1, True, False
        for part in chain([self.start], self._parts):
            if not windows and not part.isascii() and (bad := _BAD_BYTE.search(part)):
                where = line + part.count("\n", 0, bad.start())
                unproven = only_ascii and part[: bad.start()].isascii()
                if self._given or self._encoding != "utf-8" or not (unproven or mixed):
                    problem = f"this is not {self._encoding} text"
                    raise self.error(where, f"{problem}; {self._advice}")
                windows = True
                notify(
                    f"{self.name} is not UTF-8 (line {where}), so it was read as Windows-1252. If "
                    f"names look wrong, {self._advice}."
                )
            if windows and not mixed:
                part = part.encode("utf-8", "surrogateescape").decode("ascii", "surrogateescape")
            if windows:
                part = _BAD_BYTE.sub(lambda found: _WINDOWS[ord(found[0])], part)
            only_ascii = only_ascii and part.isascii()
            line += part.count("\n")
            yield part

    def lines(self, mixed: bool = False) -> Iterator[str]:
        return chain.from_iterable(map(io.StringIO, self.parts(mixed)))

    def _read(self, path: Path) -> Generator[str, None, None]:
        if path.is_dir():
            raise InputError(f"{path} is a folder; `tournament leaderboard` rates a results folder")
        try:
            with ExitStack() as opened:
                file = (
                    sys.stdin.buffer if str(path) == "-" else opened.enter_context(path.open("rb"))
                )
                data = self._unpacked(file, opened)
                try:
                    self._encoding = _encoding_of(data.peek(), self._given)
                    text = io.TextIOWrapper(data, self._encoding, _MARK_BAD_BYTES, newline="")
                except LookupError:
                    raise InputError(f"unknown encoding {self._given!r}") from None
                while part := text.read(_PART_SIZE):
                    part = (part + text.readline()).replace("\ufeff", "").rstrip("\x1a\0")
                    yield with_line_feeds(part) if "\r" in part else part
        except (
            OSError,
            EOFError,
            UnicodeError,
            zlib.error,
            lzma.LZMAError,
            zipfile.error,
        ) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"cannot read {self.name}: {cause}") from None

    def _unpacked(self, file: Any, opened: ExitStack) -> "io.BufferedReader[_Filled]":
        data = io.BufferedReader(_Filled(file))
        start = data.peek()
        for mark, what in _OTHER_FORMATS.items():
            if start.startswith(mark):
                raise InputError(f"{self.name} is {what}")
        if start[257:262] == b"ustar":
            raise InputError(
                f"{self.name} is a tar archive; use `tar -xOf FILE | tournament rate -`"
            )
        if start.startswith(_ZIP):
            archive = file if file.seekable() else io.BytesIO(data.read())
            return self._unpacked(opened.enter_context(self._only_member(archive)), opened)
        for mark, unpack in _UNPACKERS.items():
            if start.startswith(mark):
                return self._unpacked(opened.enter_context(unpack(data)), opened)
        return data

    def _only_member(self, file: Any) -> Any:
        try:
            archive = zipfile.ZipFile(file)
            names = [n for n in archive.namelist() if not re.search(r"/$|^__MACOSX/", n)]
            if {"[Content_Types].xml", "mimetype"} & set(names):
                raise InputError(f"{self.name} is {_WORKBOOK}")
            if len(names) != 1:
                raise InputError(f"{self.name} holds {len(names)} files; unpack the one to rate")
            return archive.open(names[0])
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise InputError(
                f"{self.name} is a zip archive that cannot be read ({error}); if it is {_WORKBOOK}"
            ) from None


def _encoding_of(start: bytes, given: str | None) -> str:
    found = unicode_encoding(start)
    if not given:
        return found
    # As streams, these two cannot be read without their mark.
    name = codecs.lookup(given).name
    return f"{name}-le" if name in ("utf-16", "utf-32") and found != name else given


class _Filled(io.RawIOBase):
    """Fills each read, so that a look at the start of a pipe sees enough of it."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return int(self._file.readinto(buffer))
