"""A run and its forecast say which matches will stop counting, and why."""

import shutil

import pytest

from arena_games.registry import game_class
from support.leagues import write_league
from support.small_runs import FIRST_ACTION, dry_run, play

pytestmark = pytest.mark.slow

BOTS = ["ada.py", "random", "greedy"]
BOARD = {"game": "hanamikoji", "deals": 2}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "ada.py").write_text(FIRST_ACTION)
    write_league(folder, BOTS, [BOARD])
    assert play(folder).complete
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def ada(**keys):
    return {"bots": [{"path": "ada.py", **keys}, *BOTS[1:]]}


def board(**keys):
    return {"games": [BOARD | keys]}


@pytest.mark.parametrize(
    ("change", "lost", "reason"),
    [
        (ada(name="eve"), 8, "ada seems to be renamed to eve"),
        (ada(withdrawn="Late"), 8, "ada is withdrawn (8)"),
        (ada(threads=2), 8, "ada has a new version: a change in its grant threads (8)"),
        ({"lend_builtins": False}, 8, "ada has a new version: a change in lend_builtins (8)"),
        ({"bots": BOTS[1:]}, 8, "ada is not on this board any more (8)"),
        ({"bots": [*BOTS[:2], {"name": "greedy", "builtin": "random"}]}, 8, "from greedy r"),
        (board(name="final"), 12, "the board seems to be renamed to final"),
        (board(game="three_little_pigs"), 12, "the league has no board of this name"),
        (board(game="three_little_pigs", name="hanamikoji"), 12, "the game changed from"),
        (board(deals=1), 6, "deals was lowered from 2 to 1 (6)"),
        (board(gauntlet=["ada"]), 4, "leave out some of the tables that were played (4)"),
        (board(tables=1), 8, "leave out some of the tables that were played (8)"),
        ({"seed": 7}, 12, "the seed was set"),
        ({"move_time": "2s"}, 12, "move_time changed from 20 s to 2 s"),
        ({"memory": "1GB"}, 12, "memory changed from 2 GB to 1 GB"),
        ({"sandbox": "required"}, 12, "paired changed from true to false"),
    ],
)
def test_the_forecast_names_the_cause(folder, change, lost, reason):
    write_league(folder, **{"bots": BOTS, "games": [BOARD]} | change)
    said = dry_run(folder)
    assert f"hanamikoji: {lost} of its 12 matches will stop counting" in said
    assert reason in said
    assert f"; {12 - lost} already stored" in said


@pytest.mark.parametrize(
    "change", [{}, board(deals=3), {"batch": 2}, {"bots": [*BOTS, {"builtin": "search"}]}]
)
def test_nothing_is_said_when_all_goes_on_counting(folder, change):
    write_league(folder, **{"bots": BOTS, "games": [BOARD]} | change)
    assert "stop counting" not in dry_run(folder)


def test_new_files_and_new_rules_are_named(folder, monkeypatch):
    (folder / "ada.py").write_text(FIRST_ACTION + "\n")
    assert "a change in its files, command or protocol (8)" in dry_run(folder)
    monkeypatch.setattr(game_class("hanamikoji"), "rules_version", 99)
    assert "the rules_version of hanamikoji changed from 1 to 99" in dry_run(folder)


def test_a_run_says_it_once(folder, capsys):
    write_league(folder, BOTS[1:], [BOARD])
    assert play(folder).boards[0].matches == 4
    assert "8 of its 12 matches will stop counting" in capsys.readouterr().err
    play(folder)
    assert "stop counting" not in capsys.readouterr().err
