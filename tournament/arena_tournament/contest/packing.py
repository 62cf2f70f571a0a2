"""Packs a bot's folder as it is handed in: without clutter, and alike whenever it is packed."""

import gzip
import os
import stat
import tarfile
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from arena_tournament.contest.intake.clutter import (
    MARKS_OF_CLUTTER,
    is_clutter,
    is_left_by_a_build,
)
from arena_tournament.contest.intake.limits import MOST_DEPTH, OF_A_SUBMISSION, RejectionError
from arena_tournament.league.bot_file import read_bot
from arena_tournament.model.errors import InputError


def pack_folder(folder: Path, target: Path, compressed: bool = True) -> None:
    """Writes a tar file. Raises `RejectionError` if the folder is beyond a submission's limits."""
    files, size = {}, 0
    for path in _files(folder, False, MOST_DEPTH):
        files[path] = status = path.lstat()
        size += status.st_size
        OF_A_SUBMISSION.check(len(files), size)
    with (
        target.open("wb") as file,
        gzip.GzipFile("", "wb", 6, file, mtime=0) if compressed else nullcontext(file) as stream,
        tarfile.open(fileobj=stream, mode="w", encoding="utf-8") as tar,
    ):
        for path, status in files.items():
            header = tarfile.TarInfo(path.relative_to(folder).as_posix())
            if stat.S_ISLNK(status.st_mode):
                # It is never followed, since the folder may be a stranger's.
                header.type, header.linkname = tarfile.SYMTYPE, os.readlink(path)
                tar.addfile(header)
            elif stat.S_ISREG(status.st_mode):
                header.size = status.st_size
                header.mode = 0o755 if status.st_mode & stat.S_IXUSR else 0o644
                with path.open("rb") as content:
                    tar.addfile(header, content)


def _files(folder: Path, built: bool, depth: int) -> Iterator[Path]:
    if not depth:
        raise RejectionError(f"its folders are nested beyond the limit of {MOST_DEPTH} levels")
    built = built or _has_a_build(folder)
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name, folder.name):
            continue
        if path.is_symlink() or not path.is_dir():
            yield path
        elif not (
            any((path / mark).exists() for mark in MARKS_OF_CLUTTER)
            or (built and is_left_by_a_build(path))
        ):
            yield from _files(path, built, depth - 1)


def _has_a_build(folder: Path) -> bool:
    try:
        program = read_bot(folder).program
    except InputError:
        return False
    return bool(program and program.build)
