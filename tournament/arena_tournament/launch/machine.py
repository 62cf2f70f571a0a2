"""Failures of the machine, which are ours and never a bot's."""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event, Thread

from arena_tournament.model.errors import ArenaError

NO_PROCESSES = "this machine can start no more processes or threads (see `ulimit -u`)"
_SHORTAGES = {
    errno.EMFILE: "this process may open no more files (see `ulimit -n`)",
    errno.ENFILE: "this machine can open no more files",
    errno.EAGAIN: NO_PROCESSES,
    errno.ENOMEM: "this machine is out of memory",
}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
# About what it takes to start one bot on a runtime such as the JVM.
_SPARE_THREADS, _SPARE_FILES = 48, 12
_PROBES, _SECONDS_BETWEEN_PROBES = 3, 0.2


class MachineError(ArenaError):
    """The machine lacks something that any bot would need."""


def raise_if_shortage(error: OSError) -> None:
    """Raises `MachineError` if the error says that files, processes or memory have run out."""
    if error.errno in _SHORTAGES:
        raise MachineError(_SHORTAGES[error.errno]) from error


@contextmanager
def machine_failures(temporary_folder: Path) -> Iterator[None]:
    """Turns the errors of work in a temporary folder into a `MachineError` that names the cause."""
    try:
        yield
    except OSError as error:
        raise_if_shortage(error)
        if error.errno in _NO_ROOM:
            raise full_folder(temporary_folder) from error
        if not os.path.isdir(temporary_folder):
            raise MachineError(f"the temporary folder {temporary_folder} has gone") from error
        if error.errno in (errno.EROFS, errno.EIO):
            raise MachineError(
                f"the temporary folder {temporary_folder} cannot be written: {error.strerror}"
            ) from error
        raise


def full_folder(folder: Path) -> MachineError:
    return MachineError(
        f"the temporary folder {folder} is full: make room, or set TMPDIR to another"
    )


def require_spare_capacity() -> None:
    """Raises `MachineError` unless the machine has the threads and files for one more bot."""
    # A bot that has just been killed may take a moment to give back its own.
    for _ in range(_PROBES - 1):
        try:
            _probe()
        except MachineError:
            time.sleep(_SECONDS_BETWEEN_PROBES)
        else:
            return
    _probe()


def _probe() -> None:
    done = Event()
    with ExitStack() as held:
        try:
            for _ in range(_SPARE_FILES):
                held.callback(os.close, os.open(os.devnull, os.O_RDONLY))
            for _ in range(_SPARE_THREADS):
                thread = Thread(target=done.wait, daemon=True)
                thread.start()
                held.callback(thread.join)
        except OSError as error:
            raise_if_shortage(error)
        except RuntimeError as error:
            raise MachineError(NO_PROCESSES) from error
        finally:
            done.set()
