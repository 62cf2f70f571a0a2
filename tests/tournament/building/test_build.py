import json
import os
import time
from contextlib import suppress

import psutil
import pytest

from arena_tournament.building import state
from arena_tournament.building.batch import Outcome, build_league, build_own
from arena_tournament.building.commands import build_bot, stale_build
from arena_tournament.league.bot_file import read_bot
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.folder import RESULTS_FILE
from support.command import tournament
from support.toolchains import require_sandbox

COMPILE = "mkdir -p out && cp source.txt out/bot"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def make_bot(folder, script=COMPILE, build=None):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "source.txt").write_text("first")
    settings = {"command": "./out/bot", "build": build or ["sh", "-c", script]}
    (folder / "bot.yaml").write_text(json.dumps(settings))
    return read_bot(folder)


def make_league(folder, *bots, sandbox="required"):
    bots = [*({"path": path} for path in bots), {"builtin": "random"}]
    league = {"games": [{"game": "hanamikoji"}], "bots": bots, "sandbox": sandbox}
    (folder / "league.yaml").write_text(json.dumps(league))
    return folder / "league.yaml"


def outcomes(league, **options):
    return {entry.name: outcome for entry, outcome in build_league(read_league(league), **options)}


def edit(path, text, seconds_from_now=10):
    path.write_text(text)
    os.utime(path, (time.time() + seconds_from_now,) * 2)


def test_builds_again_only_after_a_change(tmp_path):
    entry = make_bot(tmp_path / "ada", f"{COMPILE} && echo same > bot.lock && echo >> ../runs")

    def runs():
        build_bot(entry)
        return len((tmp_path / "runs").read_text())

    assert [runs(), runs()] == [1, 1]
    edit(tmp_path / "ada/source.txt", "other")
    assert [runs(), runs()] == [2, 2]
    (tmp_path / "ada/out/bot").unlink()
    assert [runs(), runs()] == [3, 3]
    assert (tmp_path / "ada/out/bot").read_text() == "other"


def test_an_edit_made_during_a_build_is_built_next_time(tmp_path):
    entry = make_bot(tmp_path / "ada", f"{COMPILE} && printf edited > source.txt")
    build_bot(entry)
    assert not state.unchanged_since_build(entry.program)


def test_warns_of_a_missing_or_stale_build_even_one_made_by_hand(tmp_path):
    entry = make_bot(tmp_path / "ada")
    assert "ada has not been built" in stale_build(entry)
    build_bot(entry)
    edit(tmp_path / "ada/README.md", "words")
    assert stale_build(entry) is None
    edit(tmp_path / "ada/source.txt", "other")
    assert "source.txt is newer" in stale_build(entry)
    edit(tmp_path / "ada/out/bot", "other", seconds_from_now=20)
    assert stale_build(entry) is None


def test_only_what_the_command_names_must_be_built(tmp_path):
    settings = {"command": "sh out/bot --depth 3", "build": COMPILE, "include": ["out", "book.bin"]}
    make_bot(tmp_path)
    (tmp_path / "bot.yaml").write_text(json.dumps(settings))
    entry = read_bot(tmp_path)
    assert "out/bot is missing" in stale_build(entry)
    build_bot(entry)
    assert stale_build(entry) is None


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (["cargo", "build"], "`cargo` is not on PATH: install Rust"),
        (["/bin/sh", "-c", "cd . && mvn package"], "`mvn` is not on PATH: install Maven"),
        (["zig", "build"], "`zig` is not on PATH"),
        (["./source.txt"], "cannot run ./source.txt: Permission denied"),
        (["python", "-Sc", "raise SystemExit(3)"], "status 3"),
        (["python", "-Sc", "pass"], "did not make ./out/bot"),
    ],
)
def test_a_failure_names_its_cause(tmp_path, monkeypatch, build, reason):
    entry = make_bot(tmp_path / "ada", build=build)
    monkeypatch.setenv("PATH", str(tmp_path))
    for _ in range(2):
        with pytest.raises(ArenaError, match=reason):
            build_bot(entry)


def test_the_command_goes_on_past_a_failure_and_defuses_its_output(tmp_path):
    make_bot(tmp_path / "eve", r"printf 'line 7: \033]0;oops\n'; exit 1")
    make_bot(tmp_path / "ada")
    done = tournament("build", "eve", "ada", "builtin:random", cwd=tmp_path, status=1)
    assert done.stdout == "eve: failed\nada: built\nrandom: nothing to build\n"
    assert "line 7: \\x1b]0;oops" in done.stderr


@pytest.mark.parametrize(
    "arguments", [["ada", "nobody"], ["ada", "league.yaml"], ["ada", "--time-limit", "soon"]]
)
def test_bad_input_builds_nothing(tmp_path, arguments):
    make_bot(tmp_path / "ada")
    assert arguments[-1] in tournament("build", *arguments, cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "ada/out").exists()


def test_the_time_limit_ends_a_builds_children_too(tmp_path, capsys):
    entry = make_bot(tmp_path / "ada", "sleep 300 & echo $! > pid; wait")
    assert list(build_own([entry], time_limit=2)) == [(entry, Outcome.FAILED)]
    assert "stopped after 2 s" in capsys.readouterr().err
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "ada/pid").read_text()))
        deadline = time.monotonic() + 60
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)


def test_a_league_is_built_past_failures_and_only_where_it_changed(tmp_path, capsys):
    require_sandbox()
    make_bot(tmp_path / "entries/ada", "echo a type error; exit 1")
    make_bot(tmp_path / "entries/ben")
    make_bot(tmp_path / "entries/cat")
    (tmp_path / "entries/cat/bot.yaml").write_text("command: [")
    league = make_league(tmp_path, "entries/*")
    expected = {"ada": "failed", "ben": "built", "cat": "failed", "random": "nothing to build"}
    assert outcomes(league) == expected
    assert "status 1\n  a type error" in capsys.readouterr().err
    assert outcomes(league) == expected | {"ben": "up to date"}
    assert outcomes(league, force=True) == expected


@pytest.mark.parametrize("place", ["entries/ada", "."])
def test_a_confined_build_reads_only_its_own_files(tmp_path, home, monkeypatch, place):
    require_sandbox()
    contest = tmp_path / "contest"
    make_bot(contest / "entries/ben")
    (contest / "single.py").write_text("pass")
    (contest / "results/league").mkdir(parents=True)
    (contest / "results/league" / RESULTS_FILE).write_text("key")
    (home / "diary").write_text("private")
    monkeypatch.setenv("ORGANISERS_SECRET", "private")
    private = [home / "diary", contest / "league.yaml"]
    private += [path for path in contest.rglob("*") if path.is_file()]
    paths = " ".join(map(str, [*private, contest / place / "source.txt"]))
    make_bot(contest / place, f"{COMPILE}; cat {paths} > seen; echo $ORGANISERS_SECRET >> seen")
    league = make_league(contest, place, "entries/ben", "single.py")
    assert "failed" not in outcomes(league).values()
    assert (contest / place / "seen").read_text() == "first\n"


def test_confined_builds_get_registry_settings_but_no_credentials_or_shared_cache(tmp_path, home):
    require_sandbox()
    (home / ".npmrc").write_text("registry=mirror\n//mirror/:_authToken=private\ncache=/private\n")
    (home / ".m2").mkdir()
    (home / ".m2/settings.xml").write_text("<mirrors/><servers>\n<id>private</id>\n</servers>")
    script = "cat ~/.npmrc ~/.m2/* ~/left /tmp/left > seen; echo left | tee ~/left /tmp/left"
    for name in ("ada", "ben"):
        make_bot(tmp_path / name, f"{script} && {COMPILE}")
    assert "failed" not in outcomes(make_league(tmp_path, "ada", "ben")).values()
    for name in ("ada", "ben"):
        assert (tmp_path / name / "seen").read_text().split() == ["registry=mirror", "<mirrors/>"]
    assert not (home / "left").exists()


def test_without_a_sandbox_a_league_warns_or_refuses(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_PORTABLE", "1")
    make_bot(tmp_path / "ada")
    done = tournament("build", make_league(tmp_path, "ada"), status=1)
    assert "sandbox: required" in done.stderr
    assert not (tmp_path / "ada/out").exists()
    done = tournament("build", make_league(tmp_path, "ada", sandbox="auto"))
    assert "not confined" in done.stderr
    assert (tmp_path / "ada/out/bot").exists()
