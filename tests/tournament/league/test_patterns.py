import os

import pytest

from arena_tournament.league import entries as entries_module
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import InputError

LEAGUE = """
games: [hanamikoji, three_little_pigs]
bots:
  - builtin: random
  - builtin: greedy
  - {path: class/*, threads: 2}
"""


def read(tmp_path, files, extra=""):
    for name, content in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(content)
    (tmp_path / "league.yaml").write_text(LEAGUE + extra)
    league = read_league(tmp_path / "league.yaml")
    return league, {entry.name: entry for entry in league.entries if entry.from_pattern}


def test_each_is_named_by_its_file_or_folder(tmp_path):
    ben = "{name: random, command: ./bot, games: [hanamikoji]}"
    others = {"README.md": "", ".hidden.py": "", "__pycache__/a.pyc": ""}
    league, found = read(tmp_path, {"ada.py": "", "ben v1.2/bot.yaml": ben} | others)
    assert [(name, e.defect, e.grants.threads) for name, e in found.items()] == [
        ("ada", None, 2),
        ("ben v1.2", None, 2),
    ]
    assert [board.bots[2:] for board in league.boards] == [("ada", "ben v1.2"), ("ada",)]


def test_an_entry_of_its_own_takes_a_bot_out_of_the_pattern(tmp_path):
    league, found = read(tmp_path, {"ada.py": "", "ben.py": ""}, "  - {path: class/ada.py}")
    assert list(found) == ["ben"]
    assert [entry.grants.threads for entry in league.entries if entry.name == "ada"] == [None]


def test_no_strangers_entry_stops_the_league(tmp_path):
    folder = tmp_path / "class"
    for name in ("pipe", "spy"):
        (folder / name).mkdir(parents=True)
    (tmp_path / "secret").write_text("hunter2: x")
    os.mkfifo(folder / "pipe/bot.yaml")
    (folder / "spy/bot.yaml").symlink_to(tmp_path / "secret")
    (folder / "thief.py").symlink_to(tmp_path / "secret")
    (folder / "loop").symlink_to("loop")
    files = {
        "ada.py": "",
        "ada/notes": "",
        "greedy.py": "",
        "typo/bot.yaml": "comand: x",
        "grabby/bot.yaml": "command: x\nnetwork: true",
        "huge/bot.yaml": "#" * 70_000,
        "packed.zip": "",
        "evil\x1b[2J.py": "",
        os.fsdecode(b"caf\xe9.py"): "",
        "x" * 100 + ".py": "",
    }
    league, found = read(tmp_path, files)
    assert found.pop("ada").defect is None
    causes = {
        "ada (2)": "has no bot.yaml",
        "greedy (2)": "another bot is already called 'greedy'",
        "typo": "class/typo/bot.yaml:1: comand: unknown key",
        "grabby": "only the league can give",
        "huge": "limit of 64 KB",
        "packed.zip": "is not a bot",
        "evil?[2J": "control or invisible",
        "caf?": "control or invisible",
        "x" * 64: "at most 64",
        "pipe": "a pipe",
        "spy": "a link out of the bot's folder",
        "thief": "is a link",
        "loop": "is a link",
    }
    assert found.keys() == causes.keys()
    for name, entry in found.items():
        assert causes[name] in entry.defect
        assert entry.defect.isprintable()
        assert "hunter2" not in entry.defect
        assert str(tmp_path) not in entry.defect
        assert all(name in board.bots for board in league.boards)


def test_a_pattern_counts_towards_the_limit_of_bots(tmp_path, monkeypatch):
    monkeypatch.setattr(entries_module, "MOST_BOTS", 4)
    with pytest.raises(InputError, match="limit of 4 bots"):
        read(tmp_path, {"a.py": "", "b.py": "", "c.py": ""})
