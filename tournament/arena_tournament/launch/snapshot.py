"""A bot's files, frozen in an archive whose name is the bot's version."""

import errno
import hashlib
import json
import os
import posixpath
import shutil
import stat
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from arena_tournament.launch.machine import raise_if_shortage
from arena_tournament.launch.snapshot_files import (
    MOST_BYTES,
    MOST_FILES,
    Member,
    SnapshotError,
    list_files,
    list_left_out,
)
from arena_tournament.model.league import Program
from arena_tournament.text.terminal import notify

__all__ = [
    "SnapshotError",
    "key_of_files",
    "left_out_by_include",
    "take_snapshot",
    "unpack_snapshot",
]

_ATTEMPTS = 3
_CHUNK = 2**20
# What opening a path gives when it was removed, or swapped for a link, after it was listed.
_SWAPPED = (errno.ENOENT, errno.ELOOP, errno.ENOTDIR, errno.ENXIO)


class _ChangedError(Exception):
    """A file is no longer what it was when the folder was listed."""


def take_snapshot(program: Program, folder: Path, exclude: Sequence[Path] = ()) -> Path:
    """Writes `folder/<version>.tar`, unless it is there, and returns its path.

    The version follows the files' names, contents and run bits, the command and the protocol.
    A flaw in the bot's folder raises SnapshotError; failing to write the archive raises OSError.
    """
    source = Path(os.path.realpath(program.folder))
    if not os.path.isdir(source):
        raise SnapshotError(f"the bot's folder {program.folder} does not exist")
    folder.mkdir(parents=True, exist_ok=True)
    for _ in range(_ATTEMPTS):
        try:
            with _reading(source):
                listing = list_files(source, program.include, [*exclude, folder])
            members = [listing.members[name] for name in sorted(listing.members)]
            archive = folder / f"{_version(program, source, members)}.tar"
            if not archive.exists():
                _write(archive, source, members)
        except _ChangedError as error:
            changed = str(error)
            continue
        except SnapshotError as error:
            raise SnapshotError(f"no snapshot of {source.name}: {error}") from None
        if links := sorted(listing.outward_links):
            more = f" and {len(links) - 1} more" if len(links) > 1 else ""
            notify(
                f"warning: links out of a bot's folder are left out of its snapshot: "
                f"{source / links[0]}{more}"
            )
        return archive
    raise SnapshotError(
        f"no snapshot of {source.name}: {changed} keeps changing; stop what is writing to it, or "
        "leave it out with `include` in bot.yaml"
    )


@lru_cache
def key_of_files(archive: Path) -> bytes:
    """Gives a digest of a snapshot's files that, unlike its name, is never published."""
    key = hashlib.sha256()
    with _open_archive(archive) as tar:
        for header in tar:
            file = tar.extractfile(header) if header.isreg() else None
            while file and (chunk := file.read(_CHUNK)):
                key.update(chunk)
    return key.digest()


def left_out_by_include(program: Program) -> list[str]:
    """Names what `include` keeps out of the snapshot, relative to the bot's folder.

    A folder that is left out whole stands for its files, and ends in a slash.
    """
    source = Path(os.path.realpath(program.folder))
    try:
        return list_left_out(source, list_files(source, program.include).members)
    except (OSError, SnapshotError):
        return []


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise_if_shortage(error)
        name = error.filename or path
        if error.errno in _SWAPPED:
            raise _ChangedError(name) from None
        raise SnapshotError(f"cannot read {name}: {error.strerror}") from None


def _fingerprint(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@contextmanager
def _opened(source: Path, member: Member) -> Iterator[BinaryIO]:
    """The very file that was listed, unchanged from then until it has been read."""
    with _reading(source):
        descriptor = os.open(source / member.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)

    def check() -> None:
        if _fingerprint(os.fstat(descriptor)) != _fingerprint(member.status):
            raise _ChangedError(member.name)

    try:
        check()
        with open(descriptor, "rb", closefd=False) as file:
            try:
                yield file
            finally:
                check()
    finally:
        os.close(descriptor)


def _mode(member: Member) -> int:
    return 0o755 if member.target or member.status.st_mode & stat.S_IXUSR else 0o644


def _version(program: Program, source: Path, members: Sequence[Member]) -> str:
    version = hashlib.sha256(json.dumps([program.command, program.protocol]).encode())
    for member in members:
        content = hashlib.sha256()
        if member.target is None:
            with _opened(source, member) as file, _reading(source / member.name):
                for _ in range(0, member.status.st_size, _CHUNK):
                    content.update(file.read(_CHUNK))
        facts = [member.name, _mode(member), member.target, content.hexdigest()]
        version.update(json.dumps(facts).encode())
    return version.hexdigest()[:16]


def _write(archive: Path, source: Path, members: Sequence[Member]) -> None:
    descriptor, partial = tempfile.mkstemp(".partial", dir=archive.parent)
    try:
        with open(descriptor, "wb") as output:
            with tarfile.open(fileobj=output, mode="w", encoding="utf-8") as tar:
                for member in members:
                    _add(tar, source, member)
            output.flush()
            os.fsync(descriptor)
        os.replace(partial, archive)
    finally:
        Path(partial).unlink(missing_ok=True)


def _add(tar: tarfile.TarFile, source: Path, member: Member) -> None:
    header = tarfile.TarInfo(member.name)
    header.mode = _mode(member)
    if member.target is None:
        header.size = member.status.st_size
        with _opened(source, member) as file:
            tar.addfile(header, file)
    else:
        header.type = tarfile.SYMTYPE
        header.linkname = posixpath.relpath(
            f"/{member.target}", posixpath.dirname(f"/{member.name}")
        )
        tar.addfile(header)


def unpack_snapshot(archive: Path, target: Path) -> None:
    """Makes the folder `target`, whole or not at all. One that already has files is left as it is.

    Several processes may unpack the same snapshot to the same place at once.
    """
    if target.is_dir() and any(target.iterdir()):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = Path(tempfile.mkdtemp(".partial", dir=target.parent))
    try:
        with _open_archive(archive) as tar:
            _extract(tar, partial)
        partial.chmod(0o755)
        try:
            partial.rename(target)
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)


@contextmanager
def _open_archive(archive: Path) -> Iterator[tarfile.TarFile]:
    try:
        with tarfile.open(archive, "r:", encoding="utf-8") as tar:
            yield tar
    except (tarfile.TarError, FileExistsError, NotADirectoryError) as error:
        raise SnapshotError(f"the snapshot {archive} is damaged: {error}") from None


def _extract(tar: tarfile.TarFile, folder: Path) -> None:
    links, size = [], 0
    for count, header in enumerate(tar, 1):
        size += header.size
        if count > MOST_FILES or size > MOST_BYTES:
            raise tarfile.TarError("it is larger than a snapshot may be")
        if not _stays_inside(header):
            raise tarfile.TarError(f"{header.name!r} is not a file or a link within it")
        path = folder / header.name
        path.parent.mkdir(parents=True, exist_ok=True)
        if header.issym():
            links.append((path, header.linkname))
        elif content := tar.extractfile(header):
            with path.open("xb") as file:
                shutil.copyfileobj(content, file)
            path.chmod(0o755 if header.mode & stat.S_IXUSR else 0o644)
    # Links come last, so that nothing is ever written through one.
    for path, link in links:
        path.symlink_to(link)


def _stays_inside(header: tarfile.TarInfo) -> bool:
    parts = header.name.split("/")
    if {"", ".", ".."} & set(parts):
        return False
    if not header.issym():
        return header.isreg()
    # In normal form a link climbs first, through real folders, and never again after a link.
    link = header.linkname
    is_normal = link == posixpath.normpath(link) and not link.startswith("/")
    return is_normal and link.split("/").count("..") < len(parts)
