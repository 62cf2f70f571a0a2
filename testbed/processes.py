"""Finds the processes of a run that was given a temporary folder of its own."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

TOURNAMENT = str(Path(sys.executable).with_name("tournament"))


@contextmanager
def short_folder() -> Iterator[Path]:
    """A folder with a path short enough for the run's TMPDIR, which has to hold unix sockets."""
    with tempfile.TemporaryDirectory(prefix="t", dir="/tmp") as folder:
        yield Path(folder)


@contextmanager
def busy_processes(count: int, own_sessions: bool = False) -> Iterator[list[int]]:
    """Keeps so many processes spinning, and yields their ids."""
    with ExitStack() as stack:
        spinners = []
        for _ in range(count):
            command = ["sh", "-c", "while :; do :; done"]
            spinner = stack.enter_context(subprocess.Popen(command, start_new_session=own_sessions))
            stack.callback(spinner.kill)
            spinners.append(spinner.pid)
        yield spinners


def processes_in(folder: Path) -> list[psutil.Process]:
    """The live processes whose command, environment or working folder names this one."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            traces = [process.cwd(), *process.cmdline(), *process.environ().values()]
            if process.pid != os.getpid() and any(str(folder) in trace for trace in traces):
                found.append(process)
    return found


def command_of(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


def wait_for(condition: Callable[[], object], what: str, seconds: float = 240) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.1)
