"""Runs one step of a build, and ends it at its limits."""

import os
import re
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import inf
from time import monotonic, sleep
from typing import IO, NamedTuple

from arena_tournament.building.caps import Meter
from arena_tournament.building.failures import BuildError, LimitError
from arena_tournament.building.steps import Step
from arena_tournament.building.toolchains import missing_toolchain
from arena_tournament.launch import linux
from arena_tournament.launch.janitor import Janitor
from arena_tournament.launch.machine import MachineError, raise_if_shortage
from arena_tournament.launch.surroundings import SandboxReport
from arena_tournament.text.terminal import notify

_QUOTED_LINES = 30
_LONGEST_LINE = 2000
_SECONDS_BETWEEN_LOOKS = 0.1
#: So that a flood of output cannot keep this process busy.
_PAUSE, _LINES_BETWEEN_PAUSES = 0.05, 2000
# Maven writes these even into a pipe.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class Terms:
    """What the caller asks of a step."""

    time_limit: float | None = None
    #: Whether only a failure shows the output.
    quiet: bool = False
    #: Is given every line of the output, and our own remarks.
    log: Callable[[str], None] = lambda line: None
    #: Empty: any.
    cores: frozenset[int] = frozenset()
    #: Once it is set, the step is ended.
    stop: threading.Event = field(default_factory=threading.Event)


class Setup(NamedTuple):
    """What surrounds a step's process."""

    wrapper: Sequence[str] = ()
    env: Mapping[str, str] | None = None
    confined: bool = False
    report: SandboxReport | None = None
    passed_files: Sequence[int] = ()
    meter: Meter | None = None
    janitor: Janitor | None = None


def run_step(step: Step, terms: Terms, setup: Setup | None = None) -> None:
    """Raises `BuildError` if it fails, or `MachineError` if that is not the bot's doing."""
    setup = setup or Setup()
    notify(f"Building {step.bot}: {step.shown} ({'' if setup.confined else 'not '}confined)")
    terms.log(f"$ {step.shown}")
    last_lines: deque[str] = deque(maxlen=_QUOTED_LINES)

    def show(line: str) -> None:
        last_lines.append(line)
        terms.log(line)
        if not terms.quiet:
            notify(line)

    for remark in step.remarks:
        show(f"[arena] {remark}")
    process = _start(step, terms, setup)
    with _ended_after(process, show, setup.janitor):
        limit = _wait(process, terms, setup.meter)
    quoted = list(last_lines.copy()) if terms.quiet else []
    if limit:
        raise LimitError(step.bot, f"its build {limit}", quoted)
    if status := process.returncode:
        if setup.report:
            setup.report.release(status)
            setup.report.raise_if_to_blame("\n".join(last_lines.copy()))
        reason = missing_toolchain(step.needs) or f"{step.subject} ended with status {status}"
        raise BuildError(step.bot, reason, quoted)


def _start(step: Step, terms: Terms, setup: Setup) -> subprocess.Popen[bytes]:
    try:
        with _on_cores(terms.cores):
            return subprocess.Popen(
                [*setup.wrapper, *step.command],
                cwd=step.folder,
                env=setup.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                pass_fds=[
                    *setup.passed_files,
                    *([setup.report.file.fileno()] if setup.report else []),
                ],
                start_new_session=True,
            )
    except OSError as error:
        raise_if_shortage(error)
        first = step.command[0]
        reason = missing_toolchain([first]) or f"cannot run {first}: {error.strerror}"
        raise BuildError(step.bot, reason) from error


@contextmanager
def _on_cores(cores: frozenset[int]) -> Iterator[None]:
    """Pins this thread for a moment, so that a child is pinned from its first instruction."""
    if not cores or not linux.is_linux():
        yield
        return
    before = os.sched_getaffinity(0)
    with suppress(OSError):
        os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@contextmanager
def _ended_after(
    process: subprocess.Popen[bytes], show: Callable[[str], None], janitor: Janitor | None
) -> Iterator[None]:
    """Reads the process's output meanwhile, and leaves none of its group alive."""
    reader = threading.Thread(target=_read_lines, args=(process.stdout, show), daemon=True)
    try:
        if janitor:
            janitor.watch_group(process.pid)
            linux.sacrifice_first(process.pid)
        reader.start()
        yield
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        if janitor:
            janitor.forget_group(process.pid)
    # A compiler's daemon may keep the pipe open for ever.
    reader.join(2)


def _wait(process: subprocess.Popen[bytes], terms: Terms, meter: Meter | None) -> str | None:
    """Returns when the process has ended, or says which limit it has reached."""
    deadline = inf if terms.time_limit is None else monotonic() + terms.time_limit
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_BETWEEN_LOOKS)
        running = process.returncode is None
        if terms.stop.is_set():
            raise MachineError("the build was interrupted")
        if meter and (cap := meter.broken_cap(process.pid) if running else meter.broken_disk_cap()):
            return f"went over the cap of {cap}"
        if not running:
            return None
        if monotonic() > deadline:
            return f"was stopped after {terms.time_limit:g} s"


def _read_lines(output: IO[bytes], show: Callable[[str], None]) -> None:
    with output, open(output.fileno(), errors="replace", closefd=False) as lines:
        for count, line in enumerate(iter(lambda: lines.readline(_LONGEST_LINE), ""), 1):
            show(_COLOUR.sub("", line).rstrip())
            if not count % _LINES_BETWEEN_PAUSES:
                sleep(_PAUSE)
