"""A release's tutorial, docs, examples and starters run on the current code."""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from support.command import tournament
from support.kuhn import install_kuhn
from support.leagues import exported, run, write_league
from support.toolchains import require_toolchain

pytestmark = pytest.mark.slow

GAMES = ("hanamikoji", "three_little_pigs")
#: The tutorial's programs need each other, and the guide only quotes the Kuhn poker package.
PAGES_TESTED_APART = ("tutorial.md", "adding-a-game.md")


def python(*arguments, **options):
    """Runs this environment's Python, which has the current code."""
    command = [sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=500, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_tests_pass(tests, scratch, **options):
    flags = "-q", "-p", "no:cacheprovider", "--basetemp", scratch / "pytest"
    summary = python("-m", "pytest", *flags, tests, **options).splitlines()[-1]
    assert "passed" in summary and "skipped" not in summary, summary


def programs_of_the_docs(release):
    """Each Python example by a name for its file, apart from those with tests of their own."""
    pages = [release.source / "README.md", *sorted((release.source / "docs").rglob("*.md"))]
    return {
        f"{page.stem}_{number}.py": code
        for page in pages
        if page.name not in PAGES_TESTED_APART
        for number, code in enumerate(re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text()))
    }


def is_a_bot(code):
    return re.search(r"(?m)^ *run\(", code) is not None


def play_against_random(folder, bots_by_game):
    """Checks that each bot, by its path, plays a league's four matches without a fault."""
    entries = [
        {"name": f"{path.name} in {game}", "path": str(path), "games": [game]}
        for game, paths in bots_by_game.items()
        for path in paths
    ]
    boards = [{"game": game, "deals": 2, "gauntlet": ["random"]} for game in bots_by_game]
    write_league(folder, [*entries, "random"], boards, seed=1)
    notices = run(folder).stderr
    seats = [seat for match in exported(folder) for seat in match["seats"]]
    assert [seat for seat in seats if seat["fault"]] == []
    played = Counter(seat["bot"] for seat in seats if seat["bot"] != "random")
    assert played == {entry["name"]: 4 for entry in entries}, notices


@pytest.mark.parametrize("module", ["test_author_docs.py", "test_trained_policy.py"])
def test_its_own_tests_of_the_tutorial_and_of_training_pass(release, tmp_path, module):
    """They take pages and examples from their own tree, and the code from this environment."""
    assert_tests_pass(f"tests/examples/{module}", tmp_path, cwd=release.source)


def test_its_example_bots_starters_and_the_bots_of_its_docs_play(release, tmp_path):
    examples = release.source / "examples"
    bots = {game: [examples / "bots/coin.py"] for game in GAMES}
    bots["hanamikoji"] += [examples / "bots/cautious", examples / "raw_grpc"]
    for game in GAMES:
        release.tournament("new", tmp_path / game, "--game", game, "--language", "python")
        bots[game].append(tmp_path / game)
    of_the_docs = {n: code for n, code in programs_of_the_docs(release).items() if is_a_bot(code)}
    assert of_the_docs
    for name, code in of_the_docs.items():
        (tmp_path / name).write_text(code)
        game = "three_little_pigs" if "three_little_pigs" in code else "hanamikoji"
        bots[game].append(tmp_path / name)
    play_against_random(tmp_path, bots)


def test_the_other_programs_of_its_docs_run(release, tmp_path):
    programs = {n: code for n, code in programs_of_the_docs(release).items() if not is_a_bot(code)}
    assert programs
    for name, code in programs.items():
        (tmp_path / name).write_text(code)
        if "def test_" in code:
            assert_tests_pass(name, tmp_path, cwd=tmp_path)
        else:
            python(name, cwd=tmp_path)


def test_its_perl_bot_passes_check(release, tmp_path):
    require_toolchain("perl")
    bot = shutil.copytree(release.source / "examples/stdio_perl", tmp_path / "stdio_perl")
    write_league(tmp_path, ["stdio_perl", "random"])
    tournament("check", bot, "--league", tmp_path / "league.yaml")


@pytest.fixture(scope="module")
def with_kuhn(release, tmp_path_factory):
    """An environment that finds the release's Kuhn poker package."""
    return install_kuhn(tmp_path_factory.mktemp("kuhn"), release.source / "examples/kuhn_poker")


def test_its_kuhn_poker_package_passes_its_own_tests(release, with_kuhn, tmp_path):
    assert_tests_pass("tests", tmp_path, cwd=release.source / "examples/kuhn_poker", env=with_kuhn)


def test_its_kuhn_poker_league_plays_with_its_starter_for_any_game(release, with_kuhn, tmp_path):
    release.tournament("new", tmp_path / "starter", "--game", "kuhn_poker", env=with_kuhn)
    league = (release.source / "examples/kuhn_poker/league.yaml").read_text()
    shortened = re.sub(r"deals: \d+", "deals: 10", league)
    (tmp_path / "league.yaml").write_text(shortened + "  - path: starter\nmove_time: 20s\n")
    run(tmp_path, env=with_kuhn)

    shown = tournament("leaderboard", tmp_path / "results/league", "--format=json", env=with_kuhn)
    ratings = json.loads(shown.stdout)["boards"][0]["ratings"]
    assert {row["bot"]: (row["matches"], row["faults"]) for row in ratings} == (
        dict.fromkeys(("equilibrium", "search", "random", "starter"), (60, 0))
    )
