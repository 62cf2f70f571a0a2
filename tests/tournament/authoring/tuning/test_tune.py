"""The command, with real bots."""

import json
import os
import signal
import subprocess

import pytest
from testbed.processes import wait_for
from testbed.tuning import write_bot

from arena_tournament.authoring.tuning.subject import find_subject
from arena_tournament.league.bot_file import resolve_bot
from arena_tournament.model.errors import InputError
from arena_tournament.store.reader import Results
from support.clusters import cluster_of
from support.command import TOURNAMENT, tournament

LEAGUE = "move_time: 60s\nstart_time: 200s\ngames: [hanamikoji]\nbots: [builtin:random]"
FLAGS = "--league", "league.yaml", "--seed", "1"
GIVES_UP = """
from arena_bots import params, run
is_high = params()["greed"] > {}
run(lambda turn: turn.legal_actions[0] if is_high or turn.seed % {} else 1 / 0)
"""


@pytest.fixture(autouse=True)
def ada(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "league.yaml").write_text(LEAGUE)
    return write_bot(tmp_path / "ada")


def stored(folder):
    with Results(folder) as results:
        return {match.id: match for match in results.matches(outdated=True)}


@pytest.mark.slow
def test_it_finds_better_values_and_lines_that_give_them(ada, tmp_path):
    (ada / "bot.py").write_text(GIVES_UP.format(0.25, 8))
    flags = "ada:depth=5", "--only", "greed", "--matches", 230, "--out", "out", *FLAGS
    done = tournament("tune", *flags)
    assert "These values are better than the starting values" in done.stdout
    assert "lost a match by error: ZeroDivisionError" in done.stderr

    again = tournament("tune", *flags, "--format", "json")
    assert "already holds 230 of these matches" in again.stderr
    found, matches = json.loads(again.stdout), stored(tmp_path / "out").values()
    assert found["matches"] == len(matches) == 2 * len({match.deal for match in matches}) == 230
    assert found["elo"] > found["error"] > 0
    assert found["params"]["greed"] > 0.25
    assert found["params"] | {"greed": 0.2} == found["start"]
    named = resolve_bot(done.stdout.split()[1]).params
    assert {p.name: p.value for p in named} == found["params"]

    (ada / "bot.yaml").write_text("command: x\n" + done.stdout.partition("For bot.yaml:")[2])
    pasted = resolve_bot("ada").params
    assert {p.name: p.default for p in pasted} == found["params"]
    assert all(p.has_range for p in pasted)


@pytest.mark.slow
def test_interrupted_and_continued_on_ray_it_ends_as_if_left_alone(tmp_path):
    flags = "ada", "--against", "builtin:random", "--matches", "60", *FLAGS, "--format", "json"
    command = [TOURNAMENT, "tune", *flags, "--out", "out"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        next(line for line in process.stderr if line.startswith("Round 1 of 1"))
        process.send_signal(signal.SIGINT)
        so_far = json.loads(process.communicate()[0])
    assert (process.returncode, so_far["interrupted"], so_far["elo"]) == (130, True, None)

    continued = json.loads(tournament("tune", *flags, "--out", "out", "--workers", 2).stdout)
    assert continued == json.loads(tournament("tune", *flags).stdout)
    assert continued["matches"] == len(stored(tmp_path / "out"))
    assert continued["against"]["bot"] == "random"


@pytest.mark.slow
def test_it_waits_for_a_clusters_node_and_finds_there_what_it_finds_here():
    flags = "ada", "--matches", "60", *FLAGS, "--format", "json"
    with cluster_of(0) as cluster:
        command = [TOURNAMENT, "tune", *flags, "--ray-address", cluster.address]
        environment = os.environ | cluster.environment
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            try:
                wait_for(cluster.pending_cpus, "a request for a worker")
                cluster.add_node()
                there = json.loads(process.communicate()[0])
            finally:
                process.kill()
    assert there == json.loads(tournament("tune", *flags).stdout)


def test_a_bot_that_does_not_work_is_not_tuned(ada):
    (ada / "bot.py").write_text("import no_such_module")
    done = tournament("tune", "ada", *FLAGS, status=1)
    assert "ada could not start" in done.stderr and "no_such_module" in done.stderr


@pytest.mark.parametrize(
    ("bot", "only", "problem"),
    [
        ("builtin:search", [], "search has no parameter with a range"),
        ("ada/bot.py", [], "no parameter with a range"),
        ("ada", ["gread"], "did you mean 'greed'"),
    ],
)
def test_it_needs_a_range_to_search(tmp_path, bot, only, problem):
    with pytest.raises(InputError, match=problem):
        find_subject(bot, None, only, "hanamikoji", None, tmp_path)
