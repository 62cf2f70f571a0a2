"""Format 1 reads the same before its migration and after, however the migration ends."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from arena_tournament.model.plan import PlanKind
from arena_tournament.store.reader import Results
from arena_tournament.store.schema import FORMAT
from arena_tournament.store.writer import StoreWriter
from support.stores import bytes_in
from support.toolchains import require_program

SAMPLE = Path(__file__).parent / "formats" / "1.sqlite"
MIGRATE = """
import pathlib, sys
from arena_tournament.store.writer import StoreWriter
StoreWriter(pathlib.Path(sys.argv[1]), "").close()
"""


def format_1(folder):
    folder.mkdir(exist_ok=True)
    shutil.copy(SAMPLE, folder / "results.sqlite")
    return folder


def ask(folder, query, *parameters):
    with closing(sqlite3.connect(folder / "results.sqlite")) as database, database:
        return database.execute(query, parameters).fetchall()


def everything_in(folder):
    with Results(folder, untouched=True) as results:
        boards = results.plan.boards
        return (
            results.revision,
            list(results.matches(outdated=True)),
            [results.versions(bot.name) for board in boards for bot in board.entrants],
            [(results.played(board), results.current_tables(board.name)) for board in boards],
            [results.passed_trials(board.conditions) for board in boards],
        )


def test_nothing_is_lost_and_reading_changes_nothing(tmp_path):
    ask(format_1(tmp_path), "INSERT INTO passed_trials VALUES (1, 2, 0.25)")
    ask(tmp_path, "UPDATE tables SET draws = 7")
    file = tmp_path / "results.sqlite"
    written, before = file.read_bytes(), everything_in(tmp_path)
    assert len(before[1]) == 9 and before[4][0]
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (written, [file])
    with StoreWriter(tmp_path, "") as writer:
        assert writer.next_fresh_deal(1) == 8
    assert ask(tmp_path, "PRAGMA user_version") == [(FORMAT,)]
    assert everything_in(tmp_path) == before


def test_a_migrated_store_has_the_tables_of_a_new_one(tmp_path):
    def shape(folder):
        StoreWriter(folder, "").close()
        names = ask(folder, "SELECT name, type FROM sqlite_master")
        return {name: ask(folder, f"PRAGMA {kind}_info('{name}')") for name, kind in names}

    assert shape(format_1(tmp_path / "old")) == shape(tmp_path / "new")


def test_a_reader_keeps_its_state_while_a_writer_migrates(tmp_path):
    ask(format_1(tmp_path), "PRAGMA journal_mode = WAL")
    with Results(tmp_path) as results:
        subprocess.run([sys.executable, "-c", MIGRATE, tmp_path], check=True)
        assert len(list(results.matches())) == 9


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Comparison: {1} against {0}", PlanKind.COMPARISON),
        ("Comparison: the best of the year", PlanKind.LEAGUE),
        ("{0} against {1}", PlanKind.LEAGUE),
    ],
)
def test_a_comparison_gets_its_code(tmp_path, title, kind):
    plan = json.loads(ask(format_1(tmp_path), "SELECT json FROM plan")[0][0])
    board = plan["boards"][0] | {"entrants": plan["boards"][0]["entrants"][:2]}
    name = title.format(*(bot["name"] for bot in board["entrants"]))
    ask(tmp_path, "UPDATE plan SET json = ?", json.dumps({"name": name, "boards": [board]}))
    with Results(tmp_path) as results:
        assert results.plan.kind == kind


@pytest.mark.slow
@pytest.mark.parametrize("call", ["pwrite64", "fdatasync,fsync", "ftruncate", "?unlink,unlinkat"])
def test_a_kill_at_each_write_loses_nothing(tmp_path, call):
    require_program("strace")
    before = everything_in(format_1(tmp_path / "whole"))
    for number in count(1):
        folder = format_1(tmp_path / str(number))
        kill = [
            "strace",
            "-qq",
            "-o",
            "/dev/null",
            "-e",
            f"inject={call}:signal=KILL:when={number}",
        ]
        status = subprocess.run([*kill, sys.executable, "-B", "-c", MIGRATE, folder]).returncode
        assert status in (0, -signal.SIGKILL)
        # Either a reader or a writer may be the first to come to it.
        copy = shutil.copytree(folder, tmp_path / f"copy-{number}")
        left = bytes_in(folder)
        assert everything_in(folder) == before
        assert bytes_in(folder) == left
        StoreWriter(copy, "").close()
        assert everything_in(copy) == before
        assert ask(copy, "PRAGMA user_version") == [(FORMAT,)]
        if status == 0:
            break
    assert number > 1, "it was never killed"
