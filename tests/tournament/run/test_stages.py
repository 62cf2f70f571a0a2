"""Stages with real bots: what is printed and exported, restarts, and changes midway."""

import csv
import json
import shutil
import signal
from collections import Counter

import pytest
from testbed.processes import short_folder, wait_for

from arena_tournament import read_leaderboard, read_matches
from arena_tournament.reporting.export import match_as_json
from arena_tournament.reporting.leaderboard_formats import as_csv, as_json
from arena_tournament.reporting.leaderboard_grids import as_markdown, as_table
from support.command import tournament
from support.leagues import (
    bots_of,
    exported,
    leaderboard,
    matches_stored,
    run,
    running,
    write_league,
)
from support.reference import CHECKOUT
from support.small_runs import dry_run, play, results_of

pytestmark = pytest.mark.slow

BOTS = [{"name": name, "builtin": "random"} for name in "abd"] + ["greedy"]
STAGES = [
    {"format": "round_robin", "deals": 3, "advance": 3},
    {"format": "knockout", "deals": 5},
]
#: The built-in expert without its search, but for a share of random moves.
SLIPPING = """
from arena_bots import params, run
from arena_bots.builtin import builtin_strategy

best, slip = builtin_strategy("expert", "hanamikoji", 1), params()["slip"]
run(lambda turn: turn.rng.choice(turn.legal_actions) if turn.rng.random() < slip else best(turn))
"""


def write_cup(folder, bots=BOTS, stages=STAGES, others=(), **settings):
    games = [{"game": "hanamikoji", "name": "cup", "stages": stages}, *others]
    write_league(folder, bots, games, **{"seed": 1, "sandbox": "none", **settings})


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cup")
    write_cup(folder, others=[{"game": "hanamikoji", "deals": 1}])
    before = dry_run(folder)
    return folder, before, play(folder)


@pytest.fixture
def folder(played, tmp_path):
    shutil.copytree(played[0] / "results", tmp_path / "results")
    return tmp_path


def test_a_dry_run_shows_the_stages_and_their_size(played):
    assert "cup: 56 matches to play in 2 stages; 0 already stored" in played[1]
    assert "stage 1, round_robin: 4 bots, 3 deals a tie, 3 go on; 6 ties, 36 matches" in played[1]
    assert "stage 2, knockout: 3 bots, 5 deals a tie; 2 rounds, 2 ties, 20 matches" in played[1]
    assert "Nothing to play." in dry_run(played[0])


def test_the_json_adds_up_from_the_exported_matches(played):
    folder, _, board = played
    cup, plain = as_json(board)["boards"]
    assert (board.complete, plain["matches"], "stages" in plain) == (True, 12, False)
    points, deals = Counter(), Counter()
    for match in map(match_as_json, read_matches(results_of(folder))):
        assert ("stage" in match) == ("round" in match) == (match["board"] == "cup")
        deals[match["deal"]] += 1
        for seat, other in zip(match["seats"], match["seats"][::-1], strict=True):
            key = match.get("stage"), match.get("round"), seat["bot"], other["bot"]
            points[key] += (seat["rank"] < other["rank"]) + (seat["rank"] == other["rank"]) / 2
    assert set(deals.values()) == {2}, "every round has fresh deals"
    for number, stage in enumerate(cup["stages"], 1):
        for round, ties in enumerate(stage["rounds"], 1):
            for tie in (tie for tie in ties if len(tie["bots"]) == 2):
                a, b = tie["bots"]
                assert tie["points"] == [points[number, round, a, b], points[number, round, b, a]]
    assert [cup["champion"]] == cup["leaders"] == cup["stages"][1]["rounds"][1][0]["advanced"]
    assert cup["champion"] == "greedy"


def test_every_format_has_the_final_and_the_champion(played):
    board = played[2]
    final = as_json(board)["boards"][0]["stages"][1]["rounds"][1][0]
    for text in (as_table(board), as_markdown(board)):
        assert "greedy is the champion." in text
        assert "Elo over all the matches" in text
        assert final["score"] in text.partition("Final")[2].splitlines()[1 + ("|" in text)]
    rows = csv.DictReader(as_csv(board).splitlines())
    places = {row["bot"]: int(row["final_place"]) for row in rows if row["board"] == "cup"}
    assert places == board.boards[0].cup.places


def test_an_authors_folder_is_whole_and_names_no_champion(played, tmp_path):
    own = tmp_path / "own"
    tournament("export", str(results_of(played[0])), "--bot", "greedy", "--out", str(own))
    board = read_leaderboard(own)
    assert (board.complete, board.boards[0].cup, board.boards[0].leaders) == (True, None, [])
    theirs, ours = read_matches(own), read_matches(results_of(played[0]), bot="greedy")
    assert list(map(match_as_json, theirs)) == list(map(match_as_json, ours))
    assert tournament("verify", str(own)).returncode == 0


@pytest.mark.parametrize(
    ("change", "told", "untold"),
    [
        (
            {"bots": [*BOTS[:3], {"name": "greedy", "builtin": "search"}]},
            [
                "greedy has a new version",
                "to be played again: 3 of the 6 ties of stage 1 (round robin)",
                "wherever a tie or a bot differs: stage 2 (semi-finals), stage 2 (final)",
            ],
            [],
        ),
        (
            {"stages": [STAGES[0] | {"advance": 2}, STAGES[1]]},
            ["advance of stage 1 changed from 3 to 2", "to be played again: 1 of the 1 tie"],
            ["of stage 1 (round robin)"],
        ),
        (
            {"move_time": "9s"},
            ["move_time changed from 20 s to 9 s", "6 of the 6 ties of stage 1"],
            [],
        ),
        ({"stages": []}, ["the board has no `stages` any more"], ["played again"]),
    ],
)
def test_a_change_says_which_rounds_are_played_again(folder, change, told, untold):
    write_cup(folder, **change)
    said = dry_run(folder)
    assert [line for line in told if line not in said] == [], said
    assert [line for line in untold if line in said] == [], said


def test_a_champion_that_is_withdrawn_gives_a_walkover_and_is_restored(played, folder, capsys):
    before = played[2].boards[0].cup
    write_cup(folder, [*BOTS[:3], {"builtin": "greedy", "withdrawn": "It copied"}])
    board = play(folder)
    cup, said = board.boards[0].cup, capsys.readouterr().err
    assert "greedy is withdrawn: the rounds that it finished stand" in said
    assert "Played" not in said
    assert "played again" not in said
    assert (board.complete, cup.champion) == (True, list(before.places)[1])
    assert cup.stages[0].rounds == before.stages[0].rounds
    assert f"{cup.champion} beat greedy (walkover)" in as_table(board)
    write_cup(folder)
    assert play(folder).boards[0].cup == before


def test_a_bot_that_fails_its_trial_gives_a_walkover_in_a_heat(tmp_path):
    (tmp_path / "broken.py").write_text("raise SystemExit(3)")
    game = {"game": "three_little_pigs", "players": 3, "options": {"max_turns": 9}, "deals": 1}
    stages = [{"format": "knockout", "seeds": ["a", "b", "broken"]}]
    write_league(tmp_path, [*BOTS, "broken.py"], [game | {"stages": stages}], sandbox="none")
    board = play(tmp_path)
    (heat,) = [tie for tie in board.boards[0].cup.stages[0].rounds[0] if tie.tables]
    assert (heat.absent, len(heat.stand_ins), board.complete) == (("broken",), 1, True)
    assert sorted(board.boards[0].cup.places) == ["a", "b", "d", "greedy"]


def test_kills_and_more_workers_give_the_same_champion_and_matches(tmp_path):
    stages = [{"format": "swiss", "deals": 40, "rounds": 3}, {"format": "knockout", "deals": 40}]
    bots = [{"name": name, "builtin": "random"} for name in "abcde"]
    calm, rough = tmp_path / "calm", tmp_path / "rough"
    for folder in (calm, rough):
        folder.mkdir()
        write_cup(folder, bots, stages)
    play(calm)
    for ending, matches in ((signal.SIGINT, 1), (signal.SIGKILL, 400)):
        with short_folder() as temporary, running(rough, temporary, "--workers", "2") as process:
            wait_for(lambda n=matches: matches_stored(rough) >= n, "more of the cup")
            process.send_signal(ending)
            process.wait()
    play(rough)
    assert exported(rough) == exported(calm)
    ours, theirs = (leaderboard(folder)["boards"][0] for folder in (rough, calm))
    assert ours["champion"] is not None
    assert (ours["champion"], ours["stages"]) == (theirs["champion"], theirs["stages"])


def test_the_example_cup_runs_from_one_command(tmp_path):
    shutil.copytree(CHECKOUT / "examples/bots", tmp_path / "bots")
    text = (CHECKOUT / "examples/cup.yaml").read_text()
    (tmp_path / "league.yaml").write_text(text.replace("0\n", "\n") + "move_time: 20s\n")
    done = run(tmp_path)
    (board,) = leaderboard(tmp_path)["boards"]
    assert f"{board['champion']} is the champion." in done.stdout
    assert [len(ties) for stage in board["stages"] for ties in stage["rounds"]] == [12, 4, 2, 2]
    assert len(set().union(*map(bots_of, exported(tmp_path)))) == 12


def test_the_best_two_of_sixteen_meet_in_the_final(tmp_path):
    (tmp_path / "slipping").mkdir()
    (tmp_path / "slipping/bot.py").write_text(SLIPPING)
    described = {"command": "python bot.py", "params": {"slip": 0.5}}
    (tmp_path / "slipping/bot.yaml").write_text(json.dumps(described))
    slips = [0.0, 0.15, *(0.48 + 0.04 * number for number in range(14))]
    bots = [
        {"name": f"bot{99 - number}", "path": "slipping", "params": {"slip": round(slip, 2)}}
        for number, slip in enumerate(slips)
    ]
    stages = [{"format": "round_robin", "deals": 3, "advance": 8}, {"format": "knockout"}]
    write_cup(tmp_path, bots, [stages[0], stages[1] | {"deals": 25}])
    final = play(tmp_path).boards[0].cup.stages[1].rounds[-1][0]
    assert set(final.bots) == {"bot99", "bot98"}
