"""Prints how much lost Elo `tournament tune` recovers, and how often it claims a gain wrongly.

python -m benchmarks.tuning [--runs N]           simulated bots
python -m benchmarks.tuning --real [--out DIR]   a real bot; a folder lets it continue
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean, median
from typing import Any

from testbed.tuning import BEST, LANDSCAPES, NO_EFFECT, SimulatedRun, simulate, write_bot

MATCHES = 20_000
_TOURNAMENT = str(Path(sys.executable).with_name("tournament"))
#: Whether a gain is claimed depends on the check alone, so these runs can be short.
_MATCHES_WITHOUT_EFFECT = 300


def simulated(count: int) -> None:
    print("| Simulated bot | Median recovered | Runs that recover 80% |\n|---|--:|--:|")
    every_run: list[SimulatedRun] = []
    for name, landscape in LANDSCAPES.items():
        runs = [simulate(landscape, MATCHES, len(every_run) + n) for n in range(count)]
        shares = [run.gained / landscape.lost for run in runs]
        print(f"| {name} | {median(shares):.0%} | {fmean(s >= 0.8 for s in shares):.0%} |")
        every_run += runs
    print(f"\nThe interval holds the true gain in {fmean(run.covered for run in every_run):.1%}.")
    claims = fmean(simulate(NO_EFFECT, MATCHES, seed).claimed for seed in range(5 * count))
    print(f"Where the parameters do nothing, a gain is claimed in {claims:.1%}.")


def real(folder: Path) -> None:
    def command(out: str, *words: object) -> Any:
        line = [_TOURNAMENT, *map(str, words), "--seed", out, "--out", out, "--format", "json"]
        done = subprocess.run(line, cwd=folder, stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout)

    write_bot(folder / "ada")
    write_bot(folder / "idle", parameters_matter=False)
    best = "ada:" + ",".join(f"{name}={value}" for name, value in BEST.items())
    # So small a gain is never decided, and the test does not end early.
    lost = command("best", "compare", best, "ada", "--elo1", 0.001, "--max-matches", MATCHES // 2)
    print(f"The defaults have lost {lost['elo']:.0f} ± {lost['error']:.0f} Elo.", flush=True)
    for run in range(1, 6):
        found = command(f"tuning-{run}", "tune", "ada", "--matches", MATCHES)
        gain = f"{found['elo']:.0f} ± {found['error']:.0f} Elo, {found['elo'] / lost['elo']:.0%}"
        print(f"Run {run}: {found['params']} recovers {gain}.", flush=True)
    flags = "idle", "--matches", _MATCHES_WITHOUT_EFFECT
    verdicts = [command(f"idle-{run}", "tune", *flags)["verdict"] for run in range(1, 11)]
    print(f"Where the parameters do nothing, {verdicts.count('better')} of 10 runs claim a gain.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    if arguments.real:
        with tempfile.TemporaryDirectory() as folder:
            real(arguments.out or Path(folder))
    else:
        simulated(arguments.runs)


if __name__ == "__main__":
    main()
