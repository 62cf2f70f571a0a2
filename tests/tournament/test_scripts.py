"""The Python API for organisers' scripts."""

import re
import subprocess
import sys

import pytest

import arena_tournament as arena
from support.command import tournament
from support.leagues import exported, write_league
from support.public_names import PAGE
from support.stores import conditions_for, make_store

THEN_WITH_RELEASED_NAMES = """
import os
from pathlib import Path
from arena_tournament.crew import Crew
from arena_tournament.runner import run_league
assert not [name for name in os.environ if name.startswith(("RAY_AUTH", "ARENA_OWNER"))]
run_league(league=arena.read_league("league.yaml"), folder=Path("again"), crew=Crew(workers=1))
"""


def test_the_documented_script_runs_and_its_process_can_run_another_league(tmp_path):
    write_league(tmp_path, ["random", "greedy"], seed=1)
    (script,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    command = [sys.executable, "-c", script + THEN_WITH_RELEASED_NAMES]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    ratings, *matches = done.stdout.splitlines()
    assert ratings.startswith("hanamikoji [('greedy', 1")
    assert [line.split()[0] for line in matches] == [match["match"] for match in exported(tmp_path)]
    assert exported(tmp_path, out="again") == exported(tmp_path)


def test_a_folder_and_its_export_are_rated_alike(tmp_path):
    folder = make_store(tmp_path / "league", ["ada", "ben", "cy"], [conditions_for("hanamikoji")])
    (tmp_path / "results.csv").write_text(tournament("export", folder, "--format", "csv").stdout)
    stored, rated = (
        {row.bot: row.elo for row in leaderboard.boards[0].ratings}
        for leaderboard in (
            arena.read_leaderboard(str(folder)),
            arena.rate_results(tmp_path / "results.csv"),
        )
    )
    assert len(stored) == 3 and rated == pytest.approx(stored)
    assert [len(list(arena.read_matches(folder, bot=bot))) for bot in (None, "ada")] == [12, 8]
    with pytest.raises(arena.InputError, match="did you mean 'ada'"):
        next(arena.read_matches(folder, bot="adda"))


@pytest.mark.parametrize(
    ("bots", "arguments", "cause"),
    [
        (["random", {"name": "ben", "remote": True}], {}, "remote bots"),
        (["random", "greedy"], {"workers": 0}, "workers must be 1 or more"),
        (["random"], {}, "too few bots"),
    ],
)
def test_a_league_that_cannot_be_run_is_refused(tmp_path, bots, arguments, cause):
    write_league(tmp_path, bots)
    with pytest.raises(arena.InputError, match=cause):
        arena.run_league(tmp_path / "league.yaml", tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()
