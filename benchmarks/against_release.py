"""Measures whole runs of this code and of the first release, in turn."""

import compileall
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.league_run import Run, random_bots, run_league
from benchmarks.speed import Options, in_folder, in_turn, ratios, spread
from testbed.processes import TOURNAMENT
from testbed.release import CHECKOUT, RELEASES, install_release, why_missing

_COMMIT = RELEASES[0]


def example(options: Options) -> None:
    """Times the example league, from the command's start to its exit."""
    with _commands() as commands:
        measures = {name: partial(_time_example, command) for name, command in commands.items()}
        theirs, ours = in_turn(measures, options.repeats).values()
    print(
        f"The example league takes {spread(ours, '.1f')} s, and {spread(theirs, '.1f')} s in "
        f"release {_COMMIT}: {ratios(ours, theirs)} of the time."
    )


def field(options: Options) -> None:
    """Plays 60 bots with 50 deals a table, start-up included, once with each."""
    with _commands() as commands:
        runs = {name: in_folder(partial(_play_field, one)) for name, one in commands.items()}
    print("| | Matches | Time | Decisions a second | Peak memory |\n|---|--:|--:|--:|--:|")
    for name, run in runs.items():
        print(
            f"| {name} | {run.matches:,} | {run.seconds:.0f} s | {run.whole_rate:,.0f} "
            f"| {run.memory / 1e9:.2f} GB |"
        )
    theirs, ours = runs.values()
    rate, memory = ours.whole_rate / theirs.whole_rate, ours.memory / theirs.memory
    print(f"| ratio | | | {rate:.2f} | {memory:.2f} |")


@contextmanager
def _commands() -> Iterator[dict[str, str]]:
    if reason := why_missing(_COMMIT):
        raise SystemExit(reason)
    # The release gets its bytecode from pip, and the checkout's may be out of date.
    for package in CHECKOUT.glob("*/arena_*"):
        compileall.compile_dir(package, quiet=1, rx=re.compile("/arena_bots/starters/"))
    with tempfile.TemporaryDirectory() as folder:
        release = install_release(_COMMIT, Path(folder))
        yield {f"release {_COMMIT}": str(release.command), "this code": TOURNAMENT}


def _time_example(command: str) -> float:
    with tempfile.TemporaryDirectory() as out:
        started = time.monotonic()
        arguments = [command, "run", "league.yaml", "--out", out]
        done = subprocess.run(arguments, cwd=CHECKOUT, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"the league failed:\n{done.stderr}")
        return time.monotonic() - started


def _play_field(command: str, folder: Path) -> Run:
    league = {"games": [{"game": "hanamikoji", "deals": 50}], "bots": random_bots(60)}
    return run_league(folder, league, tournament=command)
