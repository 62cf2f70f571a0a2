"""The command, with real bots. Wide hypotheses and low caps keep it to a few dozen matches."""

import json
import signal
import subprocess
import time
from dataclasses import replace

import psutil
import pytest

from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.command import TOURNAMENT, tournament
from support.stores import conditions_for, make_store

HANAMIKOJI = ("--game", "hanamikoji")
NEVER_DECIDES = ("--elo1", "0.01")
LEAGUE = """
move_time: 60s
start_time: 200s
games:
  - {game: hanamikoji}
  - {game: three_little_pigs, name: pigs, players: 3, options: {advanced: true}}
bots: [{path: not-on-this-machine/*}]
"""
STRATEGY = """
from arena_bots import run
from arena_bots.builtin import builtin_strategy
run(builtin_strategy({!r}, "hanamikoji"))
"""


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Under a league whose clocks no load on the machine can break."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "league.yaml").write_text(LEAGUE)
    return lambda *words, **options: tournament(
        "compare", *words, "--league", "league.yaml", **options
    )


def stored(folder):
    with Results(folder) as results:
        return list(results.matches())


def test_the_work_tree_against_the_last_commit(compare, tmp_path):
    bot = tmp_path / "ada"
    bot.mkdir()
    (bot / "bot.yaml").write_text("build: cp source.py built.py\ncommand: python built.py\n")
    (bot / "source.py").write_text(STRATEGY.format("random"))
    for command in ("init -q", "add ada", "-c user.name=a -c user.email=a@b commit -qm first"):
        subprocess.run(["git", *command.split()], check=True)
    (bot / "source.py").write_text(STRATEGY.format("greedy"))

    done = compare("ada", "ada@HEAD", *HANAMIKOJI, "--elo1", 150, "--seed", 1, "--out", "kept")
    assert done.stdout.splitlines()[-1].startswith("ada is stronger than ada@HEAD: +")

    leaderboard = json.loads(tournament("leaderboard", "kept", "--format", "json").stdout)
    first, second = leaderboard["boards"][0]["ratings"]
    assert leaderboard["complete"]
    assert f"{first['elo'] - second['elo']:+.1f}" in done.stdout
    assert f"after {first['matches']} matches" in done.stdout
    matches = stored(tmp_path / "kept")
    assert len({match.deal for match in matches}) == len(matches) // 2


@pytest.mark.slow
def test_a_seed_gives_one_result_however_the_matches_are_split(compare):
    words = ("builtin:random", "builtin:greedy", *HANAMIKOJI, *NEVER_DECIDES, "--seed", 7)
    words += ("--format", "json", "--max-matches")
    on_ray = json.loads(compare(*words, 40, "--workers", 2).stdout)
    compare(*words, 6, "--out", "kept")
    continued = compare(*words, 40, "--out", "kept")
    assert "already holds 6" in continued.stderr
    assert json.loads(continued.stdout) == on_ray
    assert (on_ray["verdict"], on_ray["matches"]) == ("undecided", 40)
    assert sum(on_ray["pentanomial"]) == 20
    assert on_ray["elo"] + on_ray["error"] < 0
    assert on_ray["bounds"][0] < on_ray["llr"] < on_ray["bounds"][1]


def test_a_leagues_terms_unpaired(compare, tmp_path):
    words = ("--game", "pigs", "--unpaired", "--max-matches", 4, "--out", "kept")
    done = compare("builtin:random", "builtin:random", *words)
    assert "pigs seats 3" in done.stderr
    assert "random (A) against random (B) is undecided, at the cap" in done.stdout
    matches = stored(tmp_path / "kept")
    assert len({match.deal for match in matches}) == 4
    terms = matches[0].conditions
    assert (terms.players, terms.move_time, terms.options) == (2, 60, {"advanced": True})


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import no_such_module", "could not start"),
        ("from arena_bots import run\nrun(lambda turn: no_such_module)", "faulted in all"),
    ],
)
def test_a_broken_bot_gets_its_error_and_no_verdict(compare, tmp_path, source, reason):
    (tmp_path / "eve.py").write_text(source)
    done = compare("builtin:random", "eve.py", *HANAMIKOJI, "--out", "kept", status=1)
    assert f"error: eve {reason}" in done.stderr
    assert "no_such_module" in done.stderr
    assert not done.stdout
    assert not stored(tmp_path / "kept")


def test_ctrl_c_gives_the_result_so_far_and_leaves_no_bot(compare, tmp_path):
    words = ("builtin:random", "builtin:random", *HANAMIKOJI, *NEVER_DECIDES, "--format", "json")
    with subprocess.Popen(
        [TOURNAMENT, "compare", *words, "--out", "kept", "--league", "league.yaml"],
        stdout=subprocess.PIPE,
    ) as process:
        while process.poll() is None and not has_matches(tmp_path / "kept"):
            time.sleep(0.1)
        bots = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.read())
    assert process.returncode == 130
    assert (result["verdict"], result["interrupted"]) == ("undecided", True)
    assert result["matches"] == len(stored(tmp_path / "kept"))
    assert bots
    assert not psutil.wait_procs(bots, timeout=60)[1]


def has_matches(folder):
    try:
        return bool(stored(folder))
    except NoResultsError:
        return False


def test_senseless_hypotheses_are_refused_by_their_flags(compare):
    done = compare("builtin:random", "builtin:greedy", "--elo0", 20, status=2)
    assert "--elo0 (20) must be below --elo1 (20)" in done.stderr


def test_a_leagues_results_are_not_written_over(compare, tmp_path):
    make_store(tmp_path / "results", ["a", "b"], [conditions_for("hanamikoji")])
    with Results(tmp_path / "results") as results:
        plan = replace(results.plan, name="Comparison: a against b")
    with StoreWriter(tmp_path / "results", "") as writer:
        writer.set_plan(plan, {"hanamikoji": [("a", "b")]})
    done = compare("builtin:random", "builtin:greedy", *HANAMIKOJI, "--out", "results", status=2)
    assert "holds a league's results" in done.stderr
    assert len(stored(tmp_path / "results")) == 4


@pytest.mark.slow
def test_a_log_has_the_end_of_every_match_and_the_bots_last_words(compare, tmp_path):
    (tmp_path / "ada.py").write_text(
        "from arena_bots import per_match, run\n"
        "class Ada:\n"
        "    choose = lambda self, turn: turn.legal_actions[0]\n"
        "    end = lambda self, match: print('one more')\n"
        "run(per_match(Ada))\n"
        "print('goodbye')\n"
    )
    compare("ada.py", "builtin:random", *HANAMIKOJI, "--max-matches", 10, "--out", "out")
    lines = (tmp_path / "out/logs/ada.log").read_text().splitlines()
    # A process for each seating.
    assert (lines.count("one more"), lines.count("goodbye")) == (10, 2)


@pytest.mark.slow
def test_deaths_in_a_batch_are_logged_and_counted(compare, tmp_path):
    (tmp_path / "ada.py").write_text(
        "import os\nfrom arena_bots import batched, run\n"
        "def choose(turns):\n"
        "    if len(turns) > 1:\n"
        "        print('too many', flush=True)\n"
        "        os._exit(3)\n"
        "    return [turns[0].legal_actions[0]]\n"
        "run(batched(choose))\n"
    )
    flags = "--max-matches", 10, "--out", "out", "--format", "json"
    done = compare("ada.py", "builtin:random", *HANAMIKOJI, *flags)
    log = (tmp_path / "out/logs/ada.log").read_text()
    deaths = log.count("too many")
    assert deaths == log.count("exited with status 3") > 0
    assert f"ada died {deaths} time" in done.stderr
    assert not any(match.record.faults for match in stored(tmp_path / "out"))


@pytest.mark.slow
def test_two_variants_get_their_values_and_the_same_deals(compare, tmp_path):
    for name in ("ada", "zoe"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "bot.yaml").write_text("command: python bot.py\nparams: {at: 0, x: 0}")
        (tmp_path / name / "bot.py").write_text(
            "from arena_bots import params, run\nat = params()['at']\n"
            "run(lambda turn: turn.legal_actions[at])"
        )

    def moves(bot, out):
        flags = *HANAMIKOJI, "--max-matches", 4, "--seed", 1, "--same-deals", "--unpaired"
        compare(bot, "builtin:random", *flags, "--out", out)
        return [match.record.moves for match in stored(tmp_path / out)]

    first, renamed, other = moves("ada", "1"), moves("zoe:x=1", "2"), moves("ada:at=-1", "3")
    assert first == renamed != other
    assert [match[0] for match in first] == [match[0] for match in other]
