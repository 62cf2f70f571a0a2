"""Times the commands that need no Ray, on a small league."""

import json
import subprocess
import time
from pathlib import Path

from benchmarks.league_run import random_bots, run_league
from benchmarks.speed import Options, in_folder, spread
from testbed.processes import TOURNAMENT


def commands(options: Options) -> None:
    """Prints each command's time from start to exit."""
    in_folder(lambda folder: _time_commands(folder, options.repeats))


def _time_commands(folder: Path, repeats: int) -> None:
    def output(command: str) -> bytes:
        arguments = [TOURNAMENT, *command.split()]
        return subprocess.check_output(arguments, cwd=folder, stderr=subprocess.DEVNULL)

    run_league(folder, {"games": [{"game": "hanamikoji", "deals": 10}], "bots": random_bots(3)})
    match = json.loads(output("export results").splitlines()[0])["match"]
    (folder / "results.csv").write_bytes(output("export results --format csv"))
    print("| Command | Seconds |\n|---|--:|")
    for command in (
        "--help",
        "leaderboard results",
        "export results",
        f"replay results {match}",
        "verify results",
        "rate results.csv",
        "run league.yaml --dry-run",
        "new bot{repeat} --language python --game hanamikoji",
        "build bot0",
        "check bot0 --game hanamikoji",
    ):
        seconds = []
        for repeat in range(repeats):
            started = time.monotonic()
            output(command.format(repeat=repeat))
            seconds.append(time.monotonic() - started)
        name = "run --dry-run" if "--dry-run" in command else command.split()[0]
        print(f"| `{name}` | {spread(seconds, '.2f')} |")
