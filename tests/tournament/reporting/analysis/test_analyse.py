"""`tournament analyse`, its cache and its processes."""

import json
import os
import random
import signal
import subprocess
from contextlib import closing

import psutil
import pytest
from testbed.large_ladder import MadeUpLadder

from arena_games.record import FaultKind
from arena_tournament import read_matches
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.plan import Plan
from arena_tournament.reporting.analysis import cache as analysis_cache
from arena_tournament.reporting.analysis.bot import analyse_bot
from arena_tournament.reporting.analysis.formats import as_json, as_text
from arena_tournament.reporting.analysis.moves import JudgedMove
from arena_tournament.reporting.analysis.pool import JudgedSeat
from arena_tournament.reporting.analysis.process import JudgeProcess
from arena_tournament.reporting.analysis.summary import summary_of
from arena_tournament.reporting.extract import extract_bot
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.reader import Results
from support.command import TOURNAMENT, tournament
from support.stores import bytes_in, conditions_for, make_store


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rng = random.Random(1)

    def fault(name):
        return (FaultKind.CRASH, "gone") if name == "ada" and rng.random() < 0.1 else None

    boards = [
        conditions_for("three_little_pigs", 2, {"max_turns": 10}, board="two"),
        conditions_for("three_little_pigs", 3, {"max_turns": 15}, board="three"),
    ]
    return make_store(tmp_path_factory.mktemp("results"), ["ada", "bob", "cy"], boards, 2, fault)


def test_the_json_names_moves_of_the_export_and_leaves_the_folder_alone(folder):
    before = bytes_in(folder)
    found = json.loads(tournament("analyse", folder, "--bot", "ada", "--format", "json").stdout)
    assert bytes_in(folder) == before
    matches = {match.id: match for match in read_matches(folder)}
    own = [
        (match, [bot.name for bot in match.bots].index("ada"))
        for match in matches.values()
        if any(bot.name == "ada" for bot in match.bots)
    ]
    faults = sum(len(match.record.faults) for match, _ in own)
    assert faults and found["matches"] == len(own)
    # Neither the turn of a fault nor a stand-in's moves are the bot's decisions.
    assert found["decisions"] == sum(match.seats[seat].decisions for match, seat in own) - faults
    for parts in (found["by_kind"].values(), found["by_phase"].values(), found["boards"]):
        assert sum(part["decisions"] for part in parts) == found["decisions"]
        total = sum(part["decisions"] * part["mean_cost"] for part in parts)
        assert total / found["decisions"] == pytest.approx(found["mean_cost"], abs=2e-4)
    costs = [move["cost"] for move in found["worst"]]
    assert len(costs) == 20 and costs == sorted(costs, reverse=True)
    for move in found["worst"]:
        match = matches[move["match"]]
        assert match.record.moves[move["move"]] == (move["seat"], move["played"])
        assert match.bots[move["seat"]].name == "ada"
        assert move["better"] != move["played"] and move["error"] > 0


def test_what_was_analysed_once_needs_no_judge_again(folder, tmp_path, cache, monkeypatch):
    first = analyse_bot(folder, "ada", 3, "two", workers=1)
    text = as_text(first, 2, folder)
    worst = as_json(first, 2)["worst"][0]
    assert "ada on two: 3 of its 8 matches, judged by expert" in text
    assert f"{worst['match']} --seat {worst['seat']} --positions" in text

    with Results(folder) as results:
        extract_bot(results, "ada", tmp_path / "own")
    with monkeypatch.context() as patched:
        patched.delattr(JudgeProcess, "judge")
        assert analyse_bot(tmp_path / "own", "ada", 3, "two") == first

    for number, file in enumerate(cache.rglob("*.json")):
        file.write_text(["[[1, 2", "[[1]]", "7"][number % 3])
    assert analyse_bot(folder, "ada", 3, "two", workers=2) == first


def test_a_ladder_is_read_even_after_its_final_with_only_the_latest_version(tmp_path):
    with LadderWriter(tmp_path / "results", "") as writer:
        ladder = MadeUpLadder(writer, "three_little_pigs")
        ladder.enter("house", "1", 1500)
        for version, deals in (("old", 3), ("new", 1)):
            ladder.enter("ada", version, 1500, "team\t1")
            ladder.play(["ada", "house"], deals)
        ladder.store_plan()
        writer.set_plan(Plan("The final"), {})
    (board,) = analyse_bot(tmp_path / "results", "ada", 10, workers=1, ladder=True).boards
    with Results(tmp_path / "results", ladder=True) as results:
        played = [results.match(seat.match).bots[seat.seat] for seat in board.seats]
    assert {(bot.name, bot.version) for bot in played} == {("ada", "new")}
    (board,) = analyse_bot(tmp_path / "results", "house", 10, workers=1, ladder=True).boards
    assert len(board.seats) == 4 * len(played)


def test_a_cache_that_cannot_be_written_costs_only_time(folder, cache):
    cache.write_text("a file")
    assert as_json(analyse_bot(folder, "bob", 1, "two", workers=1), 1)["decisions"] > 0


def test_the_cache_drops_its_oldest_files(cache, monkeypatch):
    monkeypatch.setattr(analysis_cache, "_MOST_FILES", 3)
    for number in range(5):
        analysis_cache.save(f"aa{number}", number)
        os.utime(next(cache.rglob(f"{number}.json")), (number, number))
    assert [analysis_cache.load(f"aa{number}") for number in range(5)] == [None, None, 2, 3, 4]


@pytest.mark.parametrize(
    ("bot", "board", "said"),
    [("adda", None, "no bot called.*ada"), ("ada", "tree", "no board called.*three")],
)
def test_a_wrong_name_is_refused_with_the_nearest(folder, bot, board, said):
    with pytest.raises(InputError, match=said):
        analyse_bot(folder, bot, 1, board)


def test_a_damaged_match_and_a_dead_process_are_told_in_a_sentence(folder):
    match = next(read_matches(folder))
    damaged = match._replace(record=match.record._replace(moves=[(0, "stop")]))
    with closing(JudgeProcess()) as process:
        with pytest.raises(ArenaError, match=f"match {match.id} is damaged"):
            process.judge(damaged, 0)
        process._process.kill()
        with pytest.raises(ArenaError, match="process ended"):
            process.judge(match, 0)


def test_noise_below_zero_counts_for_the_mean_but_is_no_cost():
    moves = [JudgedMove(0, "a", "b", None, 0.5, cost, 0.2, "") for cost in (0.1, -0.1)]
    summary = summary_of([JudgedSeat(f"{n}", f"{n}", 0, [moves[n]]) for n in range(2)], 5)
    assert (summary.total.mean_cost, summary.total.mistakes) == (0, 0)
    assert [move.judged.cost for move in summary.worst] == [0.1]


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_it_uses_several_processes_and_leaves_none_behind(tmp_path, cache, ending):
    make_store(tmp_path / "results", ["ada", "bob"], [conditions_for("hanamikoji")], deals=50)
    command = [TOURNAMENT, "analyse", tmp_path / "results", "--bot", "ada", "--workers", "2"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        while not any(cache.rglob("*.json")):
            with pytest.raises(psutil.TimeoutExpired):
                running.wait(0.05)
        judges = running.children()
        running.send_signal(ending)
        # The judges hold this pipe open for as long as they live.
        assert "Traceback" not in running.stderr.read()
    assert len(judges) == 2
    assert running.returncode == (130 if ending == signal.SIGINT else -ending)
