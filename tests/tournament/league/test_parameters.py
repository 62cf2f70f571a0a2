"""Parameters: declared in a bot.yaml, set by an entry or a command, and read by the bot."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from arena_tournament.authoring.compare.duel import find_bot
from arena_tournament.hosting.bots import bot_of
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.league.bot_file import resolve_bot
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Settings

DECLARED = """
command: python src/bot.py
params:
  depth: 3
  greed: &range {default: 1, min: 0, max: 2.0}
  fear: {<<: *range, default: 1e-1}
  width: {default: 4, min: 1}
  bluff: no
  book: "007"
"""
DEFAULTS = {"bluff": False, "book": "007", "depth": 3, "fear": 0.1, "greed": 1.0, "width": 4}


@pytest.fixture(autouse=True)
def ada(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ada/src").mkdir(parents=True)
    (tmp_path / "ada/bot.yaml").write_text(DECLARED)
    script = "import json, arena_bots\nprint(json.dumps(arena_bots.params(), sort_keys=True))"
    (tmp_path / "ada/src/bot.py").write_text(script)
    return tmp_path / "ada"


def launched(entry):
    archive = entry.program and take_snapshot(entry.program, Path("snapshots").absolute())
    return bot_of(entry, "hanamikoji", Settings(), archive)


def league(*entries):
    Path("league.yaml").write_text(f"games: [hanamikoji]\nbots: [{', '.join(entries)}]")
    return Path("league.yaml")


def by_hand(**variables):
    command = [sys.executable, "ada/src/bot.py"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_a_bot_gets_the_same_defaults_launched_and_by_hand(ada, space):
    (ada / "bot.yaml").write_text(DECLARED.replace(" ", space), encoding="utf-8")
    assert launched(resolve_bot("ada")).spec.params == json.dumps(DEFAULTS)
    assert by_hand().stdout.strip() == json.dumps(DEFAULTS)


def test_by_hand_the_variable_overrides_the_defaults():
    assert json.loads(by_hand(ARENA_PARAMS='{"depth": 5}').stdout) == DEFAULTS | {"depth": 5}
    assert "sets 'dept', which" in by_hand(ARENA_PARAMS='{"dept": 5}').stderr
    assert "must be a JSON object" in by_hand(ARENA_PARAMS="depth=5").stderr


@pytest.mark.parametrize(
    ("written", "changed"),
    [
        ("ada:greed=2,depth=-1", {"greed": 2.0, "depth": -1}),
        ("ada/:depth=2.0, bluff = true,", {"depth": 2, "bluff": True}),
        ("ada/bot.yaml:book=a,b:c=d,fear=.5", {"book": "a,b:c=d", "fear": 0.5}),
        ("ada:book=", {"book": ""}),
    ],
)
def test_a_command_sets_values_in_their_declared_types(written, changed):
    assert launched(resolve_bot(written)).spec.params == json.dumps(DEFAULTS | changed)


def test_a_path_that_exists_is_not_split(ada):
    ada.rename("ada:depth=9")
    assert json.loads(launched(resolve_bot("ada:depth=9")).spec.params)["depth"] == 3
    assert json.loads(launched(resolve_bot("ada:depth=9:depth=1")).spec.params)["depth"] == 1


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("ada:gread=1", "no parameter 'gread'; did you mean 'greed'"),
        ("ada:greed=3", "from 0 to 2.0, not 3; the nearest valid value is 2.0"),
        ("ada:width=0", "at least 1, not 0; the nearest valid value is 1"),
        ("ada:depth=2.7", "whole number like its default, such as 3"),
        ("ada:greed=nan", "must be a number"),
        ("ada:greed=0,5", "must be a number, such as 1.0, not '0,5'"),
        ("ada:bluff=2", "true or false"),
        ("ada:greed", "write the parameters as ada:NAME=VALUE"),
        ("ada:depth=1,depth=2", "twice"),
        ("adda:depth=1", "'adda' does not exist; did you mean 'ada'"),
        ("ada/src/bot.py:depth=1", "has no parameters"),
        ("builtin:random:effort=5", "random has no parameters"),
        ("builtin:search:efort=5", "did you mean 'effort'"),
        ("builtin:search:effort=0", "nearest valid value is 1"),
    ],
)
def test_a_wrong_value_is_refused(written, problem):
    with pytest.raises(InputError, match=problem):
        resolve_bot(written)


@pytest.mark.parametrize(
    ("declared", "problem"),
    [
        ("{x: {min: 0, max: 1}}", "params.x: needs a default"),
        ("{x: }", "needs a default"),
        ("{x: {default: 2, min: 0, max: 1}}", "the default must be from 0 to 1"),
        ("{x: {default: 0, min: 1, max: 0}}", "min, 1, is above max, 0"),
        ("{x: {default: 0, minimum: 0}}", "did you mean 'min'"),
        ("{x: {default: a, min: 0}}", "the default must be a number"),
        ("{x: {default: 1, min: '0'}}", "min must be a number, not '0'; remove the quotes"),
        ("{x: [0, 1]}", "for a range, write"),
        ("{x:1}", "put a space after the colon"),
        ("[x]", "expected `key: value` pairs"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_line(ada, declared, problem):
    (ada / "bot.yaml").write_text(f"command: python bot.py\nparams: {declared}")
    with pytest.raises(InputError, match=f"bot.yaml:2: .*{problem}"):
        resolve_bot("ada")


def test_values_are_part_of_a_version_which_does_not_show_them(ada):
    def version(written):
        return launched(resolve_bot(written)).version.version

    assert version("ada") == version("ada:greed=1.00") != version("ada:greed=0.375")
    assert "375" not in version("ada:greed=0.375")
    assert version("builtin:search:effort=4000") == version("builtin:search")
    (ada / "bot.yaml").write_text("command: python bot.py")
    assert "+" not in version("ada")


def test_the_digest_of_values_cannot_be_worked_out_without_the_files(ada):
    def digest():
        return launched(resolve_bot("ada")).version.version.partition("+")[2]

    first = digest()
    (ada / "src/bot.py").write_text("")
    assert first and digest() not in ("", first)


def test_entries_set_values():
    entries = read_league(
        league(
            "{name: bold, path: ada, params: {greed: 0.9}}",
            "'ada:depth=1'",
            "'builtin:search:effort=10'",
            "{builtin: expert, params: {effort: 20}}",
        )
    ).entries
    values = [json.loads(launched(entry).spec.params) for entry in entries[:2]]
    assert values == [DEFAULTS | {"greed": 0.9}, DEFAULTS | {"depth": 1}]
    assert [entry.effort for entry in entries[2:]] == [10, 20]


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("{path: ada, params: {greed: 9}}", "bots.params.greed: ada's greed must be from"),
        ("{path: ada, params: {greed: {min: 1}}}", "only its bot.yaml gives it a range"),
        ("{name: far, remote: true, params: {x: 1}}", "far has no parameters"),
        ("{builtin: search, effort: 1, params: {effort: 2}}", "keep one"),
        ("'builtin:search:effort'", "write the parameters as"),
    ],
)
def test_a_wrong_entry_is_refused_with_its_line(entry, problem):
    with pytest.raises(InputError, match=f"league.yaml:2: .*{problem}"):
        read_league(league("builtin:random", "builtin:greedy", entry))


def test_a_pattern_withdraws_only_the_bot_that_cannot_take_its_values():
    Path("abe.py").touch()
    abe, ada = read_league(league("builtin:random", "{path: a*, params: {depth: 1}}")).entries[1:]
    assert "abe has no parameters" in abe.defect
    assert json.loads(launched(ada).spec.params)["depth"] == 1


def test_compare_finds_an_entry_by_its_name(tmp_path):
    file = league(
        "{name: bold, path: ada, params: {greed: 2}, threads: 2}",
        "{path: ada, params: {depth: 8}}",
        "{name: far, remote: true}",
        "elsewhere/*",
    )
    bold = find_bot("bold:depth=1", file, tmp_path)
    assert json.loads(launched(bold).spec.params) == DEFAULTS | {"greed": 2, "depth": 1}
    assert (bold.name, bold.grants.threads) == ("bold", 2)
    assert json.loads(launched(find_bot("ada", file, tmp_path)).spec.params)["depth"] == 8
    assert json.loads(launched(find_bot("./ada", file, tmp_path)).spec.params)["depth"] == 3
    with pytest.raises(InputError, match="remote bot"):
        find_bot("far", file, tmp_path)
    with pytest.raises(InputError, match="no entry called 'bolt'; did you mean 'bold'"):
        find_bot("bolt", league("{name: bold, path: ada}"), tmp_path)
