"""Cleans up after a process however it ends, `kill -9` included.

The janitor is a process of its own that reads a pipe from its owner. When the pipe closes, it kills
what the owner started and removes the owner's folders.
"""

import fcntl
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

#: Marks the processes that belong to one janitor's owner.
MARK_VARIABLE = "ARENA_OWNER"
# Ray puts sockets deep inside its folder, and a socket's path is limited to about 100 bytes.
_LONGEST_TEMPORARY_ROOT = 18
_KILL_ROUNDS = 50


def temporary_root() -> Path:
    root = tempfile.gettempdir()
    return Path(root if len(os.fsencode(root)) <= _LONGEST_TEMPORARY_ROOT else "/tmp").resolve()


class Janitor:
    """A janitor process, as its owner sees it.

    `folder` is private. `shared` is removed by the last janitor that has it.
    """

    def __init__(self, shared: Path | None = None) -> None:
        self.mark = secrets.token_hex(8)
        self.folder = temporary_root() / f"arena-{self.mark[:8]}"
        arguments = [self.mark, str(self.folder), *([str(shared)] if shared else [])]
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd="/",
            env={name: value for name, value in os.environ.items() if name != MARK_VARIABLE},
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._replies = self._process.stdin, self._process.stdout
        # The janitor makes the folders, so that they never exist without it.
        reply = self._replies.readline().decode().strip()
        self._process.wait()
        if reply != "ready":
            raise OSError(f"cannot make the temporary folder {self.folder}: {reply}")

    def watch_group(self, group: int) -> None:
        self._order(group)

    def forget_group(self, group: int) -> None:
        self._order(-group)

    def close(self) -> None:
        """Returns when all is cleaned up."""
        self._orders.close()
        self._replies.read()
        self._replies.close()

    def _order(self, number: int) -> None:
        with suppress(BrokenPipeError):
            self._orders.write(b"%d\n" % number)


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
            with suppress(psutil.Error, OSError):
                if process.environ().get(MARK_VARIABLE) == mark:
                    process.kill()
                    found = True
        if not found:
            return
        time.sleep(0.02)


def _remove(folder: str) -> None:
    for _ in range(3):
        # A bot may have left folders that even their owner cannot enter.
        for parent, children, _files in os.walk(folder):
            for child in (os.path.join(parent, name) for name in children):
                if not os.path.islink(child):
                    with suppress(OSError):
                        os.chmod(child, 0o700)
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(0.2)


def _serve(mark: str, folder: str, shared: str | None = None) -> None:
    # Ray kills a worker's children when the worker exits, so the janitor must not be one.
    if os.fork():
        os._exit(0)
    for ignored in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ignored, signal.SIG_IGN)
    try:
        lock = _hold(shared) if shared else -1
        os.mkdir(folder, 0o700)
    except OSError as error:
        print(error.strerror, flush=True)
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
    _remove(folder)
    if shared:
        fcntl.flock(lock, fcntl.LOCK_UN)
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _remove(shared)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
