"""Lists the members of a zip or a tar file, in bounded time and memory."""

import bz2
import gzip
import lzma
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from time import thread_time
from typing import IO, Any, NamedTuple, cast

from arena_tournament.contest.intake.limits import OF_A_SUBMISSION, Limits, RejectionError
from arena_tournament.league.spelling import quoted

#: What the libraries raise at bad data.
DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, ValueError, IndexError, OverflowError, NotImplementedError, RecursionError),
)
ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar")

_ZIP_STARTS, _ZIP_ENTRY = (b"PK\x03\x04", b"PK\x05\x06"), b"PK\x01\x02"
_ENCRYPTED, _NAMED_IN_UTF_8 = 0x1, 0x800
_COMPRESSED: dict[bytes, Callable[[Path, str], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_TAR_MARK = slice(257, 262)
_EMPTY_TAR_START = bytes(_TAR_MARK.stop)
_MOST_HEADER_BYTES, _HEADER_BYTES_AN_ENTRY = 16 * 2**10, 2048
#: Of processor time, to list a submission and then to unpack it. A larger limit on size gives more.
_SECONDS_A_PASS = 15


class Kind(StrEnum):
    FILE = "a file"
    FOLDER = "a folder"
    LINK = "a link"
    SPECIAL = "a device or a pipe"


class Member(NamedTuple):
    name: str
    kind: Kind
    #: No more than this is ever read of it.
    size: int
    runnable: bool
    open: Callable[[], IO[bytes]]


def is_archive(file: Path) -> bool:
    """Goes by the first bytes, since names are often wrong."""
    start = _start_of(file)
    is_tar = start[_TAR_MARK] == b"ustar" or start == _EMPTY_TAR_START
    return is_tar or start.startswith((*_ZIP_STARTS, *_COMPRESSED))


@contextmanager
def members_of(archive: Path, limits: Limits) -> Iterator[Iterator[Member]]:
    start = _start_of(archive)
    if start.startswith(_ZIP_STARTS):
        # zipfile reads the whole list into memory, whatever length the archive claims for it.
        limits.check(entries=_count(archive, _ZIP_ENTRY))
        with zipfile.ZipFile(archive) as zipped:
            yield (_zip_member(zipped, info) for info in zipped.infolist())
        return
    opener = next((one for mark, one in _COMPRESSED.items() if start.startswith(mark)), open)
    with opener(archive, "rb") as file:
        bounded = _BoundedTar(file, limits)
        with tarfile.open(
            fileobj=cast("IO[bytes]", bounded), mode="r:", encoding="utf-8", errors="replace"
        ) as tar:
            yield _tar_members(tar, bounded)


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(_TAR_MARK.stop)


def _count(file: Path, mark: bytes) -> int:
    with file.open("rb") as opened:
        return sum(piece.count(mark) for piece in iter(partial(opened.read, 2**20), b""))


def _zip_member(zipped: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    name, mode = info.filename, info.external_attr >> 16
    if not info.flag_bits & _NAMED_IN_UTF_8:
        # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    if info.flag_bits & _ENCRYPTED:
        raise RejectionError("the zip has a password; pack it again without one")
    # zipfile does not bound what one read of the other methods expands to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise RejectionError(
            f"{quoted(name)} is compressed in an unusual way; pack it again with Deflate, which is "
            "the default"
        )
    kind = Kind.FILE
    if name.endswith(("/", "\\")) or stat.S_ISDIR(mode):
        kind = Kind.FOLDER
    elif stat.S_ISLNK(mode):
        kind = Kind.LINK
    return Member(name, kind, info.file_size, bool(mode & stat.S_IXUSR), partial(zipped.open, info))


def _tar_members(tar: tarfile.TarFile, bounded: "_BoundedTar") -> Iterator[Member]:
    for info in tar:
        if info.size < 0:
            raise tarfile.TarError("a file's size is negative")
        kind = Kind.FILE if info.isreg() else Kind.FOLDER if info.isdir() else Kind.SPECIAL
        if info.issym() or info.islnk():
            kind = Kind.LINK
        opener = cast("Callable[[], IO[bytes]]", partial(tar.extractfile, info))
        yield Member(info.name, kind, info.size, bool(info.mode & stat.S_IXUSR), opener)
    bounded.finish_listing()


class _BoundedTar:
    """A tar file's bytes. tarfile alone would read headers of any size and number."""

    def __init__(self, file: IO[bytes], limits: Limits) -> None:
        self._file, self._limits = file, limits
        self._seconds = _SECONDS_A_PASS * max(1, limits.size / OF_A_SUBMISSION.size)
        self._deadline = thread_time() + self._seconds
        self._listing = True
        self.tell, self.seekable = file.tell, file.seekable

    def read(self, size: int) -> bytes:
        if self._listing and not 0 <= size <= _MOST_HEADER_BYTES:
            raise tarfile.TarError("its headers are too long")
        self._check(self.tell())
        return self._file.read(size)

    def seek(self, position: int) -> int:
        self._check(position)
        return self._file.seek(position)

    def finish_listing(self) -> None:
        # Only at its end does a compressed stream show that it is cut short or altered.
        while self.read(_MOST_HEADER_BYTES):
            pass
        self._listing, self._deadline = False, thread_time() + self._seconds

    def _check(self, position: int) -> None:
        if thread_time() > self._deadline:
            raise RejectionError(
                f"it takes longer to unpack than the limit of {self._seconds:g} s; send a zip"
            )
        self._limits.check(size=position - self._limits.entries * _HEADER_BYTES_AN_ENTRY)
