"""When a league is complete, and what its plan tells of the bots that it lacks or marks."""

import json
import os
from dataclasses import replace

import pytest

from arena_tournament import read_leaderboard, read_league
from arena_tournament.building.batch import build_league
from arena_tournament.model.league import About
from arena_tournament.model.plan import Plan, Withdrawal
from support.command import tournament
from support.leagues import run, write_league
from support.small_runs import FIRST_ACTION, dry_run, plan_only, play, results_of, stored_plan

GONE = {"builtin": "greedy", "withdrawn": "Copied another entry"}


@pytest.mark.slow
def test_a_league_is_incomplete_until_a_new_bot_has_finished_its_trial(tmp_path):
    write_league(tmp_path, ["random", "greedy"])
    assert play(tmp_path).complete
    (tmp_path / "slow.py").write_text("import time\ntime.sleep(1000)\n")
    games = [{"game": "hanamikoji", "deals": 3}, {"game": "three_little_pigs", "deals": 1}]
    write_league(tmp_path, ["random", "greedy", "slow.py"], games)
    stopped = run(tmp_path, "--time-limit", "1s", "--workers", "1", status=1)
    assert "Still to finish their trial on hanamikoji: slow." in stopped.stderr
    assert "The league is incomplete" in stopped.stderr
    old, new = stored_plan(tmp_path).boards
    assert (old.untried, "slow" in new.untried, new.why_unplayed) == (("slow",), True, None)
    leaderboard = read_leaderboard(results_of(tmp_path))
    assert (leaderboard.complete, leaderboard.boards[0].matches) == (False, 6)

    write_league(tmp_path, ["random", "greedy"])
    assert play(tmp_path).complete


@pytest.mark.slow
def test_a_board_with_one_bot_left_is_won_by_walkover(tmp_path):
    (tmp_path / "broken.py").write_text("raise SystemExit(3)")
    write_league(tmp_path, ["random", "broken.py", GONE])
    ending = "hanamikoji is over: too few bots are left to fill a table of 2. random wins by walk"
    done = run(tmp_path, "--workers", "1")
    assert ending in done.stderr
    assert "incomplete" not in done.stdout + done.stderr
    assert "Copied another entry" in done.stdout
    assert read_leaderboard(results_of(tmp_path)).complete


@pytest.mark.parametrize(
    ("board", "random", "ending"),
    [
        ({"bots": ["greedy", "random"]}, {}, "table of 2. random wins by walkover."),
        ({"bots": ["greedy", "random"]}, {"withdrawn": True}, "table of 2."),
        ({"game": "three_little_pigs", "players": 3}, {}, "table of 3."),
        ({"gauntlet": ["greedy"]}, {}, "every bot of its gauntlet is withdrawn."),
    ],
)
def test_a_board_that_cannot_be_played_is_over(tmp_path, board, random, ending):
    bots = [GONE, {"builtin": "random", **random}, {"builtin": "random", "name": "other"}]
    write_league(tmp_path, bots, [{"game": "hanamikoji", **board}])
    [plan] = plan_only(tmp_path).boards
    assert plan.ending.endswith(ending)
    assert plan.ending in dry_run(tmp_path)
    assert Withdrawal("greedy", "Copied another entry") in plan.withdrawn
    assert read_leaderboard(results_of(tmp_path)).complete
    assert replace(plan, untried=("new",)).ending is None


@pytest.fixture
def built(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/source.txt").write_text(FIRST_ACTION)
    (tmp_path / "ada/bot.yaml").write_text(
        "build: grep -q run source.txt && cp source.txt made.py\n"
        "command: python made.py\ninclude: made.py\n"
        "authors: [Ada, Ben]\ndescription: Plays the first action.\nurl: https://example.org/ada\n"
    )
    write_league(tmp_path, ["ada", "random"], sandbox="none")
    return tmp_path


@pytest.mark.slow
def test_a_failed_build_is_marked_until_the_bot_is_built(built, capsys):
    def failed_after_building(source, status):
        (built / "ada/source.txt").write_text(source)
        tournament("build", "league.yaml", "--time-limit", "0", cwd=built, status=status)
        return plan_only(built).boards[0].failed_builds

    assert failed_after_building("oops", 1) == ()
    assert "ada has not been built" in capsys.readouterr().err
    assert failed_after_building(FIRST_ACTION, 0) == ()
    assert failed_after_building("oops", 1) == ("ada",)
    assert "latest build of ada failed, so an earlier one plays" in capsys.readouterr().err
    assert failed_after_building(FIRST_ACTION, 0) == ()
    assert failed_after_building("oops", 1) == ("ada",)
    made_by_hand = (built / "ada/source.txt").stat().st_mtime + 3600
    os.utime(built / "ada/made.py", (made_by_hand, made_by_hand))
    assert plan_only(built).boards[0].failed_builds == ()


def test_a_bot_whose_only_build_failed_is_marked_too(built, capsys):
    (built / "ada/bot.yaml").write_text("build: 'false'\ncommand: python source.txt")
    assert "failed" in dict(build_league(read_league(built / "league.yaml"))).values()
    assert plan_only(built).boards[0].failed_builds == ("ada",)
    assert "build of ada failed, so it plays as it is" in capsys.readouterr().err


def test_the_plan_has_each_bots_credits_and_an_older_plan_reads_without(built):
    plan = plan_only(built)
    about = About(("Ada", "Ben"), "Plays the first action.", "https://example.org/ada")
    assert plan.boards[0].about == {"ada": about}
    assert Plan.from_json(plan.to_json()) == plan
    older = json.loads(plan.to_json())
    del older["launching"], older["given"]
    for key in ("about", "untried", "failed_builds"):
        del older["boards"][0][key]
    assert Plan.from_json(json.dumps(older)) == Plan(
        plan.name, (replace(plan.boards[0], about={}),)
    )
