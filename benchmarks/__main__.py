"""Runs the benchmark's parts, and prints their tables in Markdown. Keep the machine quiet."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import against_release, speed
from benchmarks.busy import busy
from benchmarks.commands import commands
from benchmarks.fairness import fairness


def _script(name: str) -> Callable[[speed.Options], object]:
    return lambda _: subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)


PARTS: dict[str, Callable[[speed.Options], object]] = {
    "rates": speed.rates,
    "single": speed.single,
    "thinking": speed.thinking,
    "field": speed.field,
    "example": against_release.example,
    "field-against-release": against_release.field,
    "scale": speed.scale,
    "driver": speed.driver,
    "simulator": _script("simulator"),
    "commands": commands,
    "fairness": fairness,
    "busy": busy,
    "leaderboard": _script("leaderboard"),
    "pgn": _script("pgn"),
    "pages": _script("pages"),
    "crowd": _script("crowd"),
    "upload": _script("ladder_upload"),
    "refit": _script("ladder_refit"),
    "ladder-pages": _script("ladder_pages"),
    "swiss": _script("swiss"),
    "analysis": _script("analysis"),
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
parser.add_argument("--repeats", type=int, default=3)
parser.add_argument("--fastchess", type=Path, help="a fastchess binary")
parser.add_argument("--kaggle-python", type=Path, help="a Python with kaggle-environments")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(sorted(unknown))}")
for part in arguments.parts or PARTS:
    print(f"\n## {part}\n", flush=True)
    PARTS[part](speed.Options(arguments.repeats, arguments.fastchess, arguments.kaggle_python))
    sys.stdout.flush()
