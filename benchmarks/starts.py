"""Starts a small league again and again beside busy processes, and counts Ray's failures."""

import argparse
import json
import subprocess
import time
from pathlib import Path

from benchmarks.league_run import random_bots
from benchmarks.speed import in_folder, spread
from testbed.processes import TOURNAMENT, busy_processes

_LEAGUE = {"games": [{"game": "hanamikoji", "deals": 1}], "bots": random_bots(2)}
#: The run says one of these if Ray needed a second try, or if it played without.
_SIGNS_OF_TROUBLE = ("Ray did not start", "this process plays")


def _start(folder: Path) -> float | None:
    """Returns the seconds of a run that finished on Ray at the first try."""
    (folder / "league.yaml").write_text(json.dumps(_LEAGUE))
    started = time.monotonic()
    command = [TOURNAMENT, "run", "league.yaml"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode or any(sign in done.stderr for sign in _SIGNS_OF_TROUBLE):
        print(f"A start failed:\n{done.stderr}", flush=True)
        return None
    return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.starts", description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=20)
    parser.add_argument("--busy", type=int, default=50, help="processes that spin meanwhile")
    arguments = parser.parse_args()
    with busy_processes(arguments.busy):
        outcomes = [in_folder(_start) for _ in range(arguments.count)]
    seconds = [outcome for outcome in outcomes if outcome is not None]
    print(
        f"{len(seconds)} of {arguments.count} starts succeeded at the first try, "
        f"beside {arguments.busy} busy processes."
    )
    if seconds:
        print(f"A run took {spread(seconds)} s.")
    raise SystemExit(len(seconds) < arguments.count)


if __name__ == "__main__":
    main()
