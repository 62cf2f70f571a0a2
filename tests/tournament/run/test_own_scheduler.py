"""A new way of scheduling is one file, and the run gives it Ray, the store and restarts."""

import os
import signal
import subprocess
import sys

from arena_tournament import read_leaderboard, read_matches
from arena_tournament.model.table import Round
from support.leagues import write_league
from support.reference import CHECKOUT

#: Its arguments are the folder, and the round at whose first result the process is killed.
SCRIPT = """
import os, signal, sys
from pathlib import Path
from arena_tournament import read_league
from arena_tournament.cluster.placement import Placement
from arena_tournament.run.league_run import play_league
from support.three_rounds import ThreeRounds

class Killed(ThreeRounds):
    def take_result(self, block, result):
        assert sys.modules["ray"].is_initialized()
        if block.round.number == int(sys.argv[2]):
            os.kill(os.getpid(), signal.SIGKILL)
        super().take_result(block, result)

play_league(read_league("league.yaml"), Path(sys.argv[1]), Placement(2), make_scheduler=Killed)
"""


def test_two_bots_meet_in_three_rounds_on_ray_with_a_restart(tmp_path):
    def run(killed_in):
        command = [sys.executable, "-c", SCRIPT, "final", str(killed_in)]
        environment = os.environ | {"PYTHONPATH": str(CHECKOUT / "tests")}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    write_league(tmp_path, ["random", "greedy"], [{"game": "hanamikoji", "deals": 2}], seed=1)
    killed = run(killed_in=2)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    before = list(read_matches(tmp_path / "final"))
    assert [match.round for match in before] == [Round("final", 1)] * 4
    assert not read_leaderboard(tmp_path / "final").complete

    assert "Played 8 matches" in run(killed_in=1).stderr
    matches = list(read_matches(tmp_path / "final"))
    assert matches[:4] == before
    assert [match.round.number for match in matches] == [1] * 4 + [2] * 4 + [3] * 4
    assert len({match.record.moves[0] for match in matches}) == 6, "each round has its own deals"
    leaderboard = read_leaderboard(tmp_path / "final")
    assert (leaderboard.complete, leaderboard.boards[0].matches) == (True, 12)

    again = run(killed_in=3)
    assert (again.returncode, again.stderr) == (0, "")
    assert list(read_matches(tmp_path / "final")) == matches
