"""Measures one real `tournament run`, with the sandbox, the clocks and the store on."""

import json
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from statistics import linear_regression
from typing import Any, NamedTuple

import psutil
from testbed.processes import TOURNAMENT, command_of

from arena_tournament.launch.linux import family_of
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.store.reader import Results

_POLL = 0.05
#: The most of a core that each kind of reading may take from what is being measured.
_SAMPLING_SHARE = 0.01
#: The steady part of a run, by the share of its matches that are stored.
_STEADY = (0.25, 0.9)


class Run(NamedTuple):
    matches: int
    decisions: int
    faults: int
    #: The whole command.
    seconds: float
    #: Decisions a second in the steady part: the slope of the stored matches over time.
    steady_rate: float
    #: In that part, the share of CPU time of "bots", "workers" and "others".
    cpu_shares: dict[str, float]
    #: The same, of all of them together, in cores.
    cores_used: float
    #: The peak of all its processes' proportional set sizes together.
    memory: int
    stored_bytes: int

    @property
    def whole_rate(self) -> float:
        return self.decisions / self.seconds


def random_bots(count: int) -> list[dict[str, str]]:
    return [{"builtin": "random", "name": f"random-{number}"} for number in range(count)]


def python_bots(folder: Path, source: str, count: int = 2) -> list[dict[str, str]]:
    for number in range(count):
        (folder / f"bot{number}.py").write_text(source)
    return [{"path": f"bot{number}.py"} for number in range(count)]


def run_league(
    folder: Path,
    league: Mapping[str, Any],
    workers: int | None = None,
    tournament: str = TOURNAMENT,
) -> Run:
    settings = {"seed": 1, "sandbox": "required", "paired": True, **league}
    (folder / "league.yaml").write_text(json.dumps(settings))
    out = folder / "results"
    command = [tournament, "run", "league.yaml", "--out", out.name]
    command += ["--workers", str(workers)] if workers else []
    started = time.monotonic()
    with (folder / "notices").open("w") as notices:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=notices)
        watch = _Watch(process, out)
    seconds = time.monotonic() - started
    if process.returncode:
        raise SystemExit(f"the league failed:\n{(folder / 'notices').read_text()}")
    with Results(out) as results:
        outcomes = results.outcomes(results.plan.boards[0])
    matches, decisions = len(outcomes), int(outcomes.decisions.sum())
    steady = [
        (at, done) for at, done in watch.arrivals if _STEADY[0] <= done / matches <= _STEADY[1]
    ]
    if len(steady) < 3:
        steady = [(started, 0), *watch.arrivals[-1:]]
    spent = [(at, ticks) for at, ticks in watch.spent if steady[0][0] <= at <= steady[-1][0]]
    (began, before), (ended, after) = (spent or watch.spent)[0], (spent or watch.spent)[-1]
    by_role: Counter[str] = Counter()
    for (role, pid), ticks in after.items():
        by_role[role] += ticks - before.get((role, pid), 0)
    return Run(
        matches,
        decisions,
        int((outcomes.fault > 0).sum()),
        seconds,
        linear_regression(*zip(*steady, strict=True)).slope * decisions / matches,
        {role: by_role[role] / max(1, by_role.total()) for role in ("bots", "workers", "others")},
        by_role.total() / 100 / max(ended - began, 1e-9),
        watch.peak_memory,
        (out / RESULTS_FILE).stat().st_size,
    )


class _Watch:
    """Follows a run until it ends."""

    def __init__(self, process: subprocess.Popen[bytes], out: Path) -> None:
        #: When the number of stored matches changed, and to what.
        self.arrivals: list[tuple[float, int]] = []
        #: When each process's CPU time was read, in hundredths of a second by its role and id.
        self.spent: list[tuple[float, dict[tuple[str, int], int]]] = []
        self.peak_memory = 0
        self._driver, self._out = psutil.Process(process.pid), out
        self._near_end = False
        due = dict.fromkeys((self._read_store, self._read_times, self._read_memory), 0.0)
        while process.poll() is None:
            for read in [read for read, moment in due.items() if moment < time.monotonic()]:
                cost = time.process_time()
                with suppress(psutil.Error, ArenaError):
                    read()
                due[read] = time.monotonic() + (time.process_time() - cost) / _SAMPLING_SHARE
            time.sleep(_POLL)
        self._read_store()

    def _family(self) -> Iterator[psutil.Process]:
        for pid in family_of(self._driver.pid):
            with suppress(psutil.Error):
                yield psutil.Process(pid)

    def _read_store(self) -> None:
        with Results(self._out) as results:
            done = sum(progress.played for progress in results.progress.values())
            planned = sum(board.planned_matches for board in results.plan.boards)
        if done > (self.arrivals[-1][1] if self.arrivals else 0):
            self.arrivals.append((time.monotonic(), done))
            if done > planned * _STEADY[1] and not self._near_end:
                # Readings of hundreds of processes are so far apart that they can miss the peak.
                self._near_end = True
                self._read_memory()

    def _read_times(self) -> None:
        ticks = {}
        for member in self._family():
            with suppress(psutil.Error):
                ticks[_role(member), member.pid] = round(100 * sum(member.cpu_times()[:2]))
        self.spent.append((time.monotonic(), ticks))

    def _read_memory(self) -> None:
        memory = 0
        for member in self._family():
            with suppress(psutil.Error):
                memory += member.memory_full_info().pss
        self.peak_memory = max(self.peak_memory, memory)


def _role(process: psutil.Process) -> str:
    if command_of(process).startswith("ray::HostActor"):
        return "workers"
    return "bots" if "ARENA_TOKEN" in process.environ() else "others"
