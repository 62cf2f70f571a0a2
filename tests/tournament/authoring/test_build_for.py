"""The builds that `check`, `compare`, `serve` and `replay --into` run."""

import json
import subprocess

import pytest

from arena_tournament.authoring.build import build_for
from arena_tournament.authoring.check.checking import check_bot
from arena_tournament.authoring.check.step import step_text
from arena_tournament.authoring.check.subject import find_subject
from arena_tournament.authoring.compare.comparison import Comparison, run_comparison
from arena_tournament.authoring.practice.server import serve_practice
from arena_tournament.authoring.practice.setup import set_up_practice
from arena_tournament.authoring.replay_into import replay_into
from arena_tournament.league.bot_file import read_bot
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Settings
from arena_tournament.ratings.sequential import Hypotheses
from arena_tournament.remote.endpoint import read_endpoint
from arena_tournament.store.reader import Results
from support.reference import CHECKOUT
from support.toolchains import require_sandbox


@pytest.fixture
def contest(tmp_path, monkeypatch):
    """A contest with one entry, whose build copies the key if it can, and then fails."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.key").write_text("private")
    (tmp_path / "entries/eve").mkdir(parents=True)
    script = f"cat {tmp_path}/secret.key > loot; echo I ran; exit 9"
    bot = {"command": "./bot", "build": ["sh", "-c", script]}
    (tmp_path / "entries/eve/bot.yaml").write_text(json.dumps(bot))
    league = {"games": ["hanamikoji"], "sandbox": "required"}
    league["bots"] = [{"path": "entries/*"}, {"builtin": "random"}]
    (tmp_path / "league.yaml").write_text(json.dumps(league))
    return tmp_path


def loot(contest):
    return (contest / "entries/eve/loot").read_text()


def by_check(bot, league):
    steps = []
    check_bot(find_subject(bot, None, league), 1, steps.append, print)
    raise ArenaError(step_text(steps[-1]))


def by_compare(bot, league):
    run_comparison(Comparison((bot, "builtin:random"), None, Hypotheses(), 2, league))


def by_serve(bot, league):
    endpoint = read_endpoint("127.0.0.1:0", None, False, None, None, False, False)
    serve_practice(set_up_practice(bot, None, None, league, True, 1), endpoint, None, False)


def by_replay(bot, league):
    folder = league.with_name("old")
    folder.mkdir()
    sample = CHECKOUT / "tests/tournament/store/formats/2.sqlite"
    (folder / "results.sqlite").write_bytes(sample.read_bytes())
    with Results(folder) as results:
        match = next(results.matches())
    replay_into(match, 0, bot, league, False, print)


@pytest.mark.parametrize("command", [by_check, by_compare, by_serve, by_replay])
def test_with_a_league_every_command_confines_the_build(contest, command):
    require_sandbox()
    with pytest.raises(ArenaError, match="status 9"):
        command("entries/eve", contest / "league.yaml")
    assert loot(contest) == ""


def test_an_old_commit_is_confined_too(contest, capsys):
    require_sandbox()
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@b"]
    for arguments in (["init", "-q"], ["add", "entries"], ["commit", "-qm", "first"]):
        subprocess.run([*git, *arguments], check=True)
    with pytest.raises(ArenaError, match="status 9"):
        by_compare("entries/eve@HEAD", contest / "league.yaml")
    assert "secret.key: No such file" in capsys.readouterr().err


def test_it_is_confined_where_the_other_entries_are_absent(contest):
    require_sandbox()
    (contest / "league.yaml").write_text("games: [hanamikoji]\nbots: [ada, ben]")
    with pytest.raises(ArenaError, match="only that folder"):
        by_check("entries/eve", contest / "league.yaml")
    assert loot(contest) == ""


@pytest.mark.parametrize(
    ("league", "sandbox", "warns"),
    [(None, "auto", False), ("league.yaml", "none", False), ("league.yaml", "required", True)],
)
def test_a_build_that_is_not_confined_says_so(contest, monkeypatch, capsys, league, sandbox, warns):
    monkeypatch.setattr("arena_tournament.launch.confinement.sandbox_problem", lambda: "no bwrap")
    entry = read_bot(contest / "entries/eve")
    with pytest.raises(ArenaError, match="status 9"):
        build_for(entry, Settings(sandbox=sandbox), league and contest / league)
    said = capsys.readouterr().err
    assert "(not confined)" in said
    assert ("can read all your files: no bwrap" in said) == warns
    assert loot(contest) == "private"
