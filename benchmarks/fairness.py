"""Measures how much work a bot gets done in its time, beside a calm opponent and beside a hog."""

import re
import statistics
import sys
from functools import partial
from pathlib import Path

from benchmarks.league_run import run_league
from benchmarks.speed import Options, in_folder

from arena_tournament.store.logs import read_log

_THINKER = """
from time import monotonic
from arena_bots import run
def choose(turn):
    work, until = 0, monotonic() + 0.8 * turn.move_time
    while monotonic() < until:
        work += 1
    print("work", work)
    return turn.rng.choice(turn.legal_actions)
run(choose)
"""
_OPPONENT = """
import subprocess
from arena_bots import run
for _ in range({spinners}):
    subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True)
run(lambda turn: turn.rng.choice(turn.legal_actions))
"""


def fairness(options: Options) -> None:
    """Measures a bot that thinks for 80% of a 200 ms clock with no bank, a worker on every core."""
    print("| Sandbox | Turns | Faults | Work beside eight spinning processes |\n|---|--:|--:|--:|")
    for sandbox in ("required", "none"):
        calm, _ = in_folder(partial(_work, sandbox, 0))
        hogged, faults = in_folder(partial(_work, sandbox, 8))
        share = statistics.fmean(hogged) / statistics.fmean(calm)
        print(f"| {sandbox} | {len(hogged)} | {faults} | {share:.0%} |")


def _work(sandbox: str, spinners: int, folder: Path) -> tuple[list[int], int]:
    (folder / "thinker.py").write_text(_THINKER)
    (folder / "opponent.py").write_text(_OPPONENT.format(spinners=spinners))
    league = {
        "sandbox": sandbox,
        "move_time": "200ms",
        "time_bank": 0,
        "games": [{"game": "hanamikoji", "deals": 6}],
        "bots": [{"path": "thinker.py"}, {"path": "opponent.py", "time_bank": "5s"}],
    }
    faults = run_league(folder, league).faults
    log = read_log(folder / "results", "thinker")
    for fault in re.findall(r"^\[arena\] \w+ in match.*", log, re.MULTILINE):
        print(fault, file=sys.stderr)
    return list(map(int, re.findall(r"work (\d+)", log))), faults
