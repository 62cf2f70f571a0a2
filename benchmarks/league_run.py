"""Measures one real `tournament run`, with the sandbox, the clocks and the store on."""

import json
import re
import subprocess
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from benchmarks.processes import TOURNAMENT, command_of

from arena_tournament.store.database import FILE_NAME
from arena_tournament.store.reader import Results

_SAMPLE_INTERVAL = 1.0
#: Reading memory is slow with many processes, and must not take much of what is being measured.
_SAMPLING_SHARE = 0.01


class Run(NamedTuple):
    matches: int
    decisions: int
    faults: int
    #: The whole command.
    seconds: float
    #: From the end of the trials to the last stored match.
    playing_seconds: float
    #: In the second half of the run, the share of CPU time of "bots", "workers" and "others".
    cpu_shares: dict[str, float]
    #: The same, of all of them together, in cores.
    cores_used: float
    #: The peak of all its processes' proportional set sizes together.
    memory: int
    stored_bytes: int

    @property
    def steady_rate(self) -> float:
        return self.decisions / self.playing_seconds

    @property
    def whole_rate(self) -> float:
        return self.decisions / self.seconds


def random_bots(count: int) -> list[dict[str, str]]:
    return [{"builtin": "random", "name": f"random-{number}"} for number in range(count)]


def python_bots(folder: Path, source: str, count: int = 2) -> list[dict[str, str]]:
    for number in range(count):
        (folder / f"bot{number}.py").write_text(source)
    return [{"path": f"bot{number}.py"} for number in range(count)]


def run_league(folder: Path, league: Mapping[str, Any], workers: int | None = None) -> Run:
    settings = {"seed": 1, "sandbox": "required", "paired": True, **league}
    (folder / "league.yaml").write_text(json.dumps(settings))
    out = folder / "results"
    command = [TOURNAMENT, "run", "league.yaml", "--out", out.name]
    command += ["--workers", str(workers)] if workers else []
    started = time.monotonic()
    with (folder / "notices").open("w") as notices:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=notices)
        memory, samples = _watch(process)
    seconds = time.monotonic() - started
    said = (folder / "notices").read_text()
    played = re.search(r"Played .* in ([\d.,]+) s", said)
    if process.returncode or not played:
        raise SystemExit(f"the league failed:\n{said}")
    with Results(out) as results:
        outcomes = results.outcomes(results.plan.boards[0])
    # The last sample may have caught processes as they ended.
    (began, before), (ended, after) = samples[(len(samples) - 1) // 2], samples[-2:][0]
    spent: Counter[str] = Counter()
    for (role, pid), ticks in after.items():
        spent[role] += ticks - before.get((role, pid), 0)
    return Run(
        len(outcomes),
        int(outcomes.decisions.sum()),
        int((outcomes.fault > 0).sum()),
        seconds,
        float(played[1].replace(",", "")),
        {role: spent[role] / max(1, spent.total()) for role in ("bots", "workers", "others")},
        spent.total() / 100 / max(ended - began, 1e-9),
        memory,
        (out / FILE_NAME).stat().st_size,
    )


_Sample = tuple[float, dict[tuple[str, int], int]]


def _watch(process: subprocess.Popen[bytes]) -> tuple[int, list[_Sample]]:
    """The peak memory, and samples of each process's CPU time in hundredths of a second."""
    driver, peak, samples = psutil.Process(process.pid), 0, []
    while process.poll() is None:
        cost = time.process_time()
        memory, spent = 0, {}
        with suppress(psutil.Error):
            for member in (driver, *driver.children(recursive=True)):
                with suppress(psutil.Error):
                    times = member.cpu_times()
                    spent[_role(member), member.pid] = round(100 * (times.user + times.system))
                    memory += member.memory_full_info().pss
        if any(role == "bots" for role, _ in spent):
            samples.append((time.monotonic(), spent))
        peak = max(peak, memory)
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(_SAMPLE_INTERVAL, (time.process_time() - cost) / _SAMPLING_SHARE))
    return peak, samples or [(0.0, {})]


def _role(process: psutil.Process) -> str:
    if command_of(process).startswith("ray::HostActor"):
        return "workers"
    return "bots" if "ARENA_TOKEN" in process.environ() else "others"
