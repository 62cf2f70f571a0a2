"""A game from another package, which the platform finds through its entry points alone."""

import json
import math
import re
import statistics
import subprocess
import sys
import textwrap
from html import unescape

import httpx
import pytest

from arena_games.registry import game_names
from arena_tournament.launch.sandbox import sandbox_problem
from support.command import TOURNAMENT, tournament
from support.kuhn import KUHN_EXAMPLE, install_kuhn
from support.reference import CHECKOUT

LEAGUE = """
seed: 1
move_time: 30s
start_time: 120s
paired: false
sandbox: {sandbox}
games:
  - {{name: mirror, game: kuhn_poker, deals: 10000, bots: [equilibrium, twin]}}
  - {{name: ladder, game: kuhn_poker, deals: 250, bots: [search, random]}}
bots:
  - builtin: equilibrium
  - {{name: twin, builtin: equilibrium}}
  - {{builtin: search, effort: 60}}
  - builtin: random
"""


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return install_kuhn(tmp_path_factory.mktemp("kuhn"))


@pytest.fixture(scope="module")
def results(env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("league")
    league = folder / "league.yaml"
    league.write_text(LEAGUE.format(sandbox="none" if sandbox_problem() else "required"))
    tournament("run", league, "--out", folder / "results", "--workers", 1, env=env)
    return folder / "results"


@pytest.fixture(scope="module")
def matches(env, results):
    lines = tournament("export", results, "--format", "jsonl", env=env).stdout.splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def bluff(matches):
    """The id of a match in which seat 1 folds its queen, and never learns of the jack."""
    moves = ["deal J Q", "bet", "fold"]
    return next(m["match"] for m in matches if [move["action"] for move in m["moves"]] == moves)


def test_its_own_tests_pass(env):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=KUHN_EXAMPLE, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_its_league_file_needs_only_the_package(env, tmp_path):
    arguments = "run", KUHN_EXAMPLE / "league.yaml", "--dry-run", "--out", tmp_path / "results"
    assert "kuhn_poker" in tournament(*arguments, env=env).stdout
    if "kuhn_poker" not in game_names():
        assert "kuhn_poker" in tournament(*arguments, status=2).stderr


@pytest.mark.slow
def test_the_first_seat_loses_an_eighteenth_at_equilibrium(matches):
    scores = [match["seats"][0]["score"] for match in matches if match["board"] == "mirror"]
    error = statistics.stdev(scores) / math.sqrt(len(scores))
    assert len(scores) == 20_000
    assert abs(statistics.mean(scores) + 1 / 18) < 3 * error < 1 / 30


@pytest.mark.slow
def test_search_beats_random(matches):
    seats = [seat for match in matches if match["board"] == "ladder" for seat in match["seats"]]
    assert not any(seat["fault"] for seat in seats)
    assert statistics.mean(seat["score"] for seat in seats if seat["bot"] == "search") > 0.2


@pytest.mark.slow
def test_replay_shows_a_seat_only_its_own_card(env, results, bluff):
    whole = tournament("replay", results, bluff, env=env).stdout
    assert "seat 0 is dealt J and seat 1 is dealt Q" in whole and "folds" in whole
    as_seat = tournament("replay", results, bluff, "--seat", 1, "--positions", env=env).stdout
    assert "seat 0 is dealt ? and seat 1 is dealt Q" in as_seat
    assert not re.search(r"\bJ\b", as_seat)


@pytest.mark.slow
def test_the_web_pages_show_it_as_text(env, results, bluff):
    command = [TOURNAMENT, "web", results, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:

                def page(path):
                    return unescape(client.get(path).raise_for_status().text)

                assert "search" in page("/?board=ladder")
                assert "random" in page("/bot?name=search")
                assert "/matches/" in page("/matches?board=ladder")
                assert "Seat 0: J. Seat 1: Q" in page(f"/matches/{bluff}?move=last")
                as_seat = page(f"/matches/{bluff}?move=last&seat=1")
                assert "Your card: Q. The other card: ?" in as_seat
                assert "Seat 0: J" not in as_seat and "dealt J" not in as_seat
                assert "Kuhn poker" in page("/play")
        finally:
            server.terminate()


def test_the_guide_quotes_the_package():
    guide = (CHECKOUT / "docs" / "adding-a-game.md").read_text()
    files = [p for suffix in ("py", "proto", "toml") for p in KUHN_EXAMPLE.rglob(f"*.{suffix}")]
    source = "".join(path.read_text() for path in files)
    quotes = re.findall(r"```(?:python|proto|toml)\n(.*?)```", guide, re.DOTALL)
    assert quotes
    for quote in quotes:
        assert quote in source or textwrap.indent(quote, "    ") in source, quote


def test_playouts_judge_a_game_without_an_expert(env, results, tmp_path):
    arguments = "--bot", "random", "--matches", 30, "--workers", 1, "--format", "json"
    done = tournament("analyse", results, *arguments, env=env | {"XDG_CACHE_HOME": str(tmp_path)})
    found = json.loads(done.stdout)
    assert found["boards"][0]["judge"] == "random playouts"
    assert (found["worst"][0]["played"], found["worst"][0]["better"]) == ("fold", "call")
