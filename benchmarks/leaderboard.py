"""Measures the time and peak memory of `tournament leaderboard` on large leagues.

python -m benchmarks.leaderboard [--matches N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

#: Bots, game and players.
_LEAGUES = ((100, "hanamikoji", 2), (100, "three_little_pigs", 5), (1000, "hanamikoji", 2))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure_leaderboard(folder: Path, format: str = "table") -> Cost:
    tournament = Path(sys.executable).with_name("tournament")
    start = time.perf_counter()
    with subprocess.Popen(
        [tournament, "leaderboard", folder, "--format", format], stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("`tournament leaderboard` failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000)
    matches = parser.parse_args().matches
    print("| Matches | Bots | Players | Format | Time | CPU time | Peak memory |")
    print("|--:|--:|--:|---|--:|--:|--:|")
    for bots, game, players in _LEAGUES:
        with tempfile.TemporaryDirectory() as folder:
            # In a process of its own: a child's peak memory starts from its parent's.
            league = f"--matches {matches} --bots {bots} --game {game} --players {players}"
            writer = [sys.executable, "-m", "benchmarks.large_store", folder, *league.split()]
            subprocess.run(writer, check=True)
            for format in ("table", "json"):
                cost = measure_leaderboard(Path(folder), format)
                print(
                    f"| {matches:,} | {bots:,} | {players} | {format} | {cost.seconds:.1f} s "
                    f"| {cost.cpu_seconds:.1f} s | {cost.megabytes:.0f} MB |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
