"""Runs bots' `build` commands."""

import os
import re
import shlex
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from arena_tournament.building import state
from arena_tournament.building.toolchains import missing_toolchain
from arena_tournament.launch.machine import raise_if_shortage
from arena_tournament.launch.surroundings import SandboxReport
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Entry, Program
from arena_tournament.text.terminal import notify

_QUOTED_LINES = 30
_LONGEST_LINE = 2000
# Maven writes these even into a pipe.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def build_bot(entry: Entry) -> None:
    """Builds a bot of the user's own, unless nothing in its folder has changed since last time."""
    program = entry.program
    if program and program.build and not state.unchanged_since_build(program):
        run_build(entry, program)


def stale_build(entry: Entry) -> str | None:
    """A warning if the bot has not been built, or a source is newer than the build."""
    program = entry.program
    if not program or not program.build:
        return None
    if missing := state.missing_product(program):
        return f"{entry.name} has not been built ({missing} is missing): run `tournament build`"
    if source := state.newer_source(program):
        return f"{entry.name}'s {source} is newer than its build: run `tournament build`"
    return None


def run_build(
    entry: Entry,
    program: Program,
    *,
    wrapper: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    report: SandboxReport | None = None,
    time_limit: float | None = None,
    quiet: bool = False,
) -> None:
    """Runs the build command after `wrapper`. If `quiet`, only a failure shows its output."""
    first, *arguments = program.build
    if first == "python":
        first = entry.grants.python or sys.executable
    notify(
        f"Building {entry.name}: {shlex.join(program.build)} ({'' if wrapper else 'not '}confined)"
    )
    sources = state.source_digests(program)
    last_lines: deque[str] = deque(maxlen=_QUOTED_LINES)
    try:
        process = subprocess.Popen(
            [*wrapper, first, *arguments],
            cwd=program.folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            pass_fds=[report.file.fileno()] if report else [],
            start_new_session=True,
        )
    except OSError as error:
        raise_if_shortage(error)
        state.remember_failure(program)
        reason = missing_toolchain([first]) or f"cannot run {first}: {error.strerror}"
        raise ArenaError(f"{entry.name} was not built: {reason}") from error

    def show(line: str) -> None:
        last_lines.append(line)
        if not quiet:
            notify(line)

    status = _wait(process, show, time_limit)
    if report and status:
        report.release(status)
        report.raise_if_to_blame("\n".join(last_lines.copy()))
    if status is None:
        reason = f"its build was stopped after {time_limit:g} s"
    elif status != 0:
        lacking = missing_toolchain([first, *arguments])
        reason = lacking or f"its build command ended with status {status}"
    elif missing := state.missing_product(program):
        reason = f"its build command succeeded, but did not make {missing}, which bot.yaml names"
    else:
        state.remember_build(program, sources)
        return
    state.remember_failure(program)
    unseen = last_lines.copy() if quiet else ()
    raise ArenaError("\n  ".join([f"{entry.name} was not built: {reason}", *unseen]))


def _wait(
    process: subprocess.Popen[bytes], show: Callable[[str], None], time_limit: float | None
) -> int | None:
    """The exit status, or None if time ran out."""
    reader = threading.Thread(target=_read_lines, args=(process.stdout, show), daemon=True)
    reader.start()
    try:
        return process.wait(time_limit)
    except subprocess.TimeoutExpired:
        return None
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        # A compiler's daemon may keep the pipe open for ever.
        reader.join(2)


def _read_lines(output: IO[bytes], show: Callable[[str], None]) -> None:
    with output, open(output.fileno(), errors="replace", closefd=False) as lines:
        while line := lines.readline(_LONGEST_LINE):
            show(_COLOUR.sub("", line).rstrip())
