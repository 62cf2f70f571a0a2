"""An error of the store names its own cause, and an odd path causes none."""

import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from arena_tournament import read_matches
from arena_tournament.model.errors import ArenaError
from arena_tournament.store.failures import explained
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.command import TOURNAMENT
from support.toolchains import require_sandbox
from support.writing import add_deal, planned_writer


def sentence_for(name, folder):
    error = sqlite3.OperationalError("its own words")
    error.sqlite_errorname = name
    with pytest.raises(ArenaError) as raised, explained(folder):
        raise error
    return str(raised.value)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("SQLITE_IOERR_WRITE", "quota"),
        ("SQLITE_IOERR_READ", "SQLITE_IOERR_READ"),
        ("SQLITE_IOERR_LOCK", "SQLITE_IOERR_LOCK"),
        ("SQLITE_CANTOPEN", "its own words"),
        ("SQLITE_READONLY_DBMOVED", "its own words"),
        ("SQLITE_NOMEM", "its own words"),
        ("SQLITE_PROTOCOL", "its own words"),
        ("SQLITE_BUSY", "locked by another program"),
    ],
)
def test_other_errors_blame_neither_the_room_nor_the_file(tmp_path, name, words):
    sentence = sentence_for(name, tmp_path).replace(str(tmp_path), "")
    assert words in sentence
    assert "full" not in sentence and "damaged" not in sentence


def test_a_full_disk_is_named(tmp_path):
    assert "the disk is full" in sentence_for("SQLITE_FULL", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("room", [20_000, 60_000, 300_000])
def test_a_disk_that_really_fills_is_named(tmp_path, room):
    require_sandbox()
    program = (
        "import pathlib, sys; from support.writing import add_deal, planned_writer\n"
        "with planned_writer(pathlib.Path(sys.argv[1])) as writer:\n"
        "    for deal in range(10_000): add_deal(writer, deal)"
    )
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(room), "--tmpfs", tmp_path]
    command = [*small, sys.executable, "-c", program, tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert "the disk is full" in done.stderr.splitlines()[-1]


def test_a_folder_in_the_place_of_the_file_is_named(tmp_path):
    (tmp_path / "results.sqlite").mkdir()
    with pytest.raises(ArenaError, match=r"results\.sqlite is a folder"):
        StoreWriter(tmp_path, "")


def test_a_read_only_file_is_named(tmp_path):
    require_sandbox()
    planned_writer(tmp_path / "out").close()
    file = tmp_path / "out/results.sqlite"
    (tmp_path / "league.yaml").write_text(
        "games: [{game: hanamikoji}]\nbots: [{builtin: random}, {builtin: greedy}]\nsandbox: none"
    )
    bind = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", file, file]
    command = [*bind, TOURNAMENT, "run", "league.yaml", "--out", "out"]
    refused = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "results.sqlite is read-only" in refused.stderr
    assert "full" not in refused.stderr


@pytest.mark.parametrize("name", ["100%", "a%20b", "what?mode=ro", "#1", "file:x", "[a]*'é \udcff"])
def test_any_path_will_do_for_the_folder_and_for_copies(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with planned_writer(Path(name)) as writer:
        reader = Results(Path(name))
        add_deal(writer, 0)
    reader.close()
    assert len(list(read_matches(name))) == 2

    # A log that ends after its header is read from a copy in the temporary folder.
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / name))
    Path(name, "results.sqlite-wal").write_bytes(bytes(32))
    with Results(Path(name), untouched=True) as results:
        assert len(list(results.matches())) == 2
    assert [path.name for path in tmp_path.iterdir()] == [name]
