import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import arena_bots
from arena_bots.local import play_match
from support.command import tournament
from support.reference import CHECKOUT

PAGE = (CHECKOUT / "docs" / "training.md").read_text()
PROGRAMS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.slow
def test_a_briefly_trained_policy_beats_random_in_a_league(tmp_path):
    example = shutil.copytree(CHECKOUT / "examples" / "training", tmp_path / "training")
    train = [sys.executable, example / "train.py", "--matches", "6000"]
    subprocess.run(train, check=True, env={**os.environ, "OMP_NUM_THREADS": "1"})
    league = example / "league.yaml"
    shortened = league.read_text().replace("deals: 1000", "deals: 250")
    league.write_text(shortened.replace("  - builtin: greedy\n", "") + "move_time: 30s\n")

    tournament("run", league, "--out", tmp_path / "results", "--workers", 1)

    leaderboard = tournament("leaderboard", tmp_path / "results", "--format", "json").stdout
    best, _ = json.loads(leaderboard)["boards"][0]["ratings"]
    assert (best["bot"], best["matches"], best["faults"]) == ("learner", 500, 0)
    assert best["wins"] > 0.57 * 500


@pytest.mark.parametrize("program", PROGRAMS, ids=range(len(PROGRAMS)))
def test_the_pages_programs_run(program, monkeypatch):
    records = []

    def play_one_round(strategy):
        records.append(play_match("hanamikoji", [strategy, "random"], options={"max_rounds": 1}))

    monkeypatch.setattr(arena_bots, "run", play_one_round)
    exec(program, names := {})
    if "make_vector_env" in names:
        assert names["step"].action_mask.any(axis=1).all()
        return
    (played,) = records or [names["env"].match]
    assert any(seat is not None for seat, _ in played.moves)
