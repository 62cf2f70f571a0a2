"""The janitor's own process. It runs as a script, and imports little so that it starts quickly."""

import fcntl
import os
import shutil
import signal
import sys
import time
from contextlib import suppress

#: Marks the processes that belong to one janitor's owner.
MARK_VARIABLE = "ARENA_OWNER"
_KILL_ROUNDS = 50


def _hold(shared: str) -> int:
    while True:
        os.makedirs(shared, 0o700, exist_ok=True)
        with suppress(FileNotFoundError):
            lock = os.open(shared, os.O_RDONLY)
            fcntl.flock(lock, fcntl.LOCK_SH)
            # Another janitor may have been removing it while this one waited.
            if os.path.samestat(os.fstat(lock), os.stat(shared)):
                return lock


def _kill_marked(mark: str) -> None:
    import psutil

    for _ in range(_KILL_ROUNDS):
        found = False
        for process in psutil.process_iter():
            # On macOS, psutil raises SystemError for some environments that it cannot read.
            with suppress(psutil.Error, OSError, SystemError):
                if process.environ().get(MARK_VARIABLE) == mark:
                    process.kill()
                    found = True
        if not found:
            return
        time.sleep(0.02)


def remove_folder(folder: str) -> None:
    """Removes what it can of a folder. A bot may have left some that their owner cannot enter."""
    _open_up(folder)
    with suppress(RecursionError):
        for parent, children, _files in os.walk(folder):
            for name in children:
                _open_up(os.path.join(parent, name))
        shutil.rmtree(folder, ignore_errors=True)


def _open_up(folder: str) -> None:
    if not os.path.islink(folder):
        with suppress(OSError):
            os.chmod(folder, 0o700)


def _remove(folder: str) -> None:
    for _ in range(3):
        remove_folder(folder)
        if not os.path.exists(folder):
            return
        time.sleep(0.2)


def _serve(mark: str, shared: str, *folders: str) -> None:
    made = []
    try:
        # Ray kills a worker's children when the worker exits, so the janitor must not be one.
        if os.fork():
            os._exit(0)
        for ignored in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(ignored, signal.SIG_IGN)
        lock = _hold(shared) if shared else -1
        for folder in folders:
            os.mkdir(folder, 0o700)
            made.append(folder)
    except OSError as error:
        for folder in made:
            os.rmdir(folder)
        what = (
            f"make the temporary folder {error.filename}" if error.filename else "start a process"
        )
        os.write(1, os.fsencode(f"cannot {what}: {error.strerror}\n"))
        return
    with suppress(BrokenPipeError):
        os.write(1, b"ready\n")
    groups = set()
    for number in map(int, sys.stdin):
        if number > 0:
            groups.add(number)
        else:
            groups.discard(-number)
    for group in groups:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    _kill_marked(mark)
    for folder in folders:
        _remove(folder)
    if shared:
        fcntl.flock(lock, fcntl.LOCK_UN)
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _remove(shared)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
