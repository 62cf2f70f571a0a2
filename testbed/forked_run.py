"""A league's run without Ray, forked from a process that has imported everything already."""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, Self
from unittest.mock import patch

from arena_games.registry import game_class
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.league.league_file import read_league
from arena_tournament.run import league_run
from arena_tournament.run.lineup import Lineup
from arena_tournament.schedule import backlog
from arena_tournament.schedule.scheduler import Scheduler
from arena_tournament.store.reader import Results

GAME = game_class("hanamikoji").name
#: The system calls that change the store. strace skips those with a ? where they do not exist.
_WRITES = "pwrite64,fsync,fdatasync,ftruncate,?unlink,unlinkat,?rename,?renameat,renameat2"
_DEALS_A_BLOCK = 3
_PR_SET_PTRACER = 0x59616D61
_PATIENCE = 240

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__, "testbed.store_kills"])


class Write(NamedTuple):
    """A run's `number`th use of a system call, from 1."""

    call: str
    number: int


class ForkedRun:
    """A run that waits to be told to begin, and again once its store is open and planned."""

    def __init__(self, league: Path, folder: Path, temporary: Path) -> None:
        self._notices, self._trace = folder.with_suffix(".notices"), folder.with_suffix(".trace")
        self._pipe, theirs = _processes.Pipe()
        arguments = league, folder, temporary, self._notices, theirs, os.getpid()
        self._process = _processes.Process(target=_play, args=arguments)
        self._process.start()
        theirs.close()
        self._tracer: subprocess.Popen[str] | None = None
        assert self.wait_for_pause(), self._notices.read_text()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
        self._process.join()
        self._pipe.close()
        if self._tracer:
            self._tracer.communicate()

    def trace(self, kill_at: Write | None = None) -> None:
        """Records the run's writes, and has it killed as it is about to make that one."""
        command = ["strace", "-p", str(self._process.pid), "-o", str(self._trace), "-s0"]
        command += ["-e", f"trace={_WRITES}"]
        if kill_at:
            command += ["-e", f"inject={kill_at.call}:signal=KILL:when={kill_at.number}"]
        self._tracer = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert self._tracer.stderr
        answer = self._tracer.stderr.readline()
        assert "attached" in answer, answer

    def writes(self) -> list[Write]:
        """Lists in order the writes of a traced run that has been closed."""
        lines = self._trace.read_text().splitlines()
        counts, writes = Counter[str](), []
        for call in (line.partition("(")[0] for line in lines if line[0].isalpha()):
            counts[call] += 1
            writes.append(Write(call, counts[call]))
        return writes

    def wait_for_pause(self) -> bool:
        """Returns false if the run has ended instead."""
        assert self._pipe.poll(_PATIENCE), "the run hangs"
        try:
            self._pipe.recv()
        except (EOFError, ConnectionError):
            return False
        return True

    def go_on(self) -> None:
        try:
            self._pipe.send(None)
        except ConnectionError:
            assert self.was_killed()

    def kill(self) -> None:
        if self._process.exitcode is None:
            self._process.kill()

    def was_killed(self) -> bool:
        """Waits for the run's end, which must be a kill or a success."""
        self._process.join(_PATIENCE)
        status = self._process.exitcode
        assert status in (0, -signal.SIGKILL), f"status {status}: {self._notices.read_text()}"
        return bool(status)


def _play(
    league: Path, folder: Path, temporary: Path, notices: Path, pipe: Connection, parent: int
) -> None:
    def pause() -> None:
        pipe.send(None)
        pipe.recv()

    def schedule(lineups: Mapping[str, Lineup], results: Results) -> Scheduler:
        pause()
        return league_run.league_passes(lineups, results)

    with notices.open("w") as file:
        os.dup2(file.fileno(), sys.stderr.fileno())
    os.environ["TMPDIR"] = str(temporary)
    # Some systems let a process be traced only by its ancestors, unless it names another.
    ctypes.CDLL(None).prctl(_PR_SET_PTRACER, ctypes.c_ulong(parent), 0, 0, 0)
    pause()
    with (
        patch("tempfile.tempdir", str(temporary)),
        patch.object(league_run, "with_workers", partial(with_workers, in_process=True)),
        patch.object(backlog, "_MOST_DEALS_A_BLOCK", _DEALS_A_BLOCK),
    ):
        league_run.play_league(read_league(league), folder, Placement(1), make_scheduler=schedule)
