"""Counts the timeouts of a sound bot, and of one that thinks too long, on a busy machine."""

from functools import partial
from pathlib import Path

from benchmarks.league_run import run_league
from benchmarks.speed import Options, in_folder
from testbed.processes import busy_processes

_BUSY_PROCESSES = 5
_THINKER = """
from time import process_time
from arena_bots import run
def choose(turn):
    until = process_time() + ({rarely} if turn.seed % 20 == 0 else 0.03)
    while process_time() < until:
        pass
    return turn.rng.choice(turn.legal_actions)
run(choose)
"""


def busy(options: Options) -> None:
    """Plays bots that use 30 ms of a 100 ms clock with no bank, beside five busy processes."""
    print("| One move in 20 takes | Matches | Timeouts | The run warns |\n|---|--:|--:|---|")
    # Linux may share the cores out by session, so each has its own, as each bot has.
    with busy_processes(_BUSY_PROCESSES, own_sessions=True):
        for rarely, deals in ((0.03, 250), (0.13, 10)):
            print(in_folder(partial(_row, rarely, deals)))


def _row(rarely: float, deals: int, folder: Path) -> str:
    (folder / "thinker.py").write_text(_THINKER.format(rarely=rarely))
    league = {
        "move_time": "100ms",
        "time_bank": 0,
        "games": [{"game": "hanamikoji", "deals": deals}],
        "bots": [{"path": "thinker.py"}, {"builtin": "random"}],
    }
    run = run_league(folder, league)
    warns = "too busy" in (folder / "notices").read_text()
    return f"| {rarely * 1000:.0f} ms | {run.matches} | {run.faults} | {'yes' if warns else 'no'} |"
