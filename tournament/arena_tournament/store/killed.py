"""The files that a killed writer leaves, which SQLite may have to repair before it can read."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from arena_tournament.model.errors import ArenaError
from arena_tournament.store.lock import is_running

#: The file itself, its journal and its log. The log's index is made again from these.
_SUFFIXES = ("", "-journal", "-wal")
_LOG_HEADER_BYTES = 32


def log_ends_after_header(file: Path) -> bool:
    size, _ = _sizes_and_times(file).get("-wal", (0, 0))
    return size == _LOG_HEADER_BYTES


@contextmanager
def private_copy(file: Path) -> Iterator[Path | None]:
    """Yields a copy to repair, or None if a run began meanwhile, which repairs the original."""
    with TemporaryDirectory(prefix="arena-results-") as folder:
        copy, before = Path(folder, file.name), _sizes_and_times(file)
        try:
            for suffix in before:
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{file}{suffix}", f"{copy}{suffix}")
        except OSError as error:
            raise ArenaError(f"cannot copy {file} to {folder} to read it: {error}") from error
        unchanged = not is_running(file.parent) and _sizes_and_times(file) == before
        yield copy if unchanged else None


def _sizes_and_times(file: Path) -> dict[str, tuple[int, int]]:
    found = {}
    for suffix in _SUFFIXES:
        with suppress(FileNotFoundError):
            status = Path(f"{file}{suffix}").stat()
            found[suffix] = status.st_size, status.st_mtime_ns
    return found
