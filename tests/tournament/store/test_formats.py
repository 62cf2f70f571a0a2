"""A store of every format opens whole. Once a format is released, its sample is never remade."""

import json
import shutil
from pathlib import Path

import pytest

from arena_tournament.store.schema import FORMAT
from support.command import tournament

SAMPLES = Path(__file__).parent / "formats"


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_league_still_opens(tmp_path, number):
    shutil.copy(SAMPLES / f"{number}.sqlite", tmp_path / "results.sqlite")
    assert tournament("export", tmp_path).stdout == (SAMPLES / f"{number}.jsonl").read_text()
    assert "All 9 matches" in tournament("verify", tmp_path).stdout
    leaderboard = json.loads(tournament("leaderboard", tmp_path, "--format", "json").stdout)
    assert leaderboard["complete"]
    assert [board["withdrawn"][0]["bot"] for board in leaderboard["boards"]] == ["eve", "eve"]


@pytest.mark.parametrize("number", range(2, FORMAT + 1))
def test_a_stored_contest_still_opens(tmp_path, number):
    """It has a ladder, a renamed team, a rejected submission, and a final with stages."""
    folder = shutil.copytree(SAMPLES / f"{number}-contest", tmp_path / "contest")
    assert tournament("grades", folder).stdout == (folder / "grades.csv").read_text()
    of_ladder = tournament("grades", folder, "--ladder").stdout
    assert of_ladder == (folder / "ladder-grades.csv").read_text()
    assert "replay to their stored results" in tournament("verify", folder).stdout
