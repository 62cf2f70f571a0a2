"""Once a run has ended, `results.sqlite` alone holds every match."""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from arena_tournament import read_matches
from arena_tournament.store import closing as store_closing
from arena_tournament.store import database
from arena_tournament.store.reader import Results
from support.writing import add_deal, planned_writer


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "league"


def matches_in_a_copy(folder):
    copy = folder.with_name("copy")
    copy.mkdir(exist_ok=True)
    shutil.copy(folder / "results.sqlite", copy)
    return len(list(read_matches(copy)))


@pytest.mark.parametrize("deals_seen", [0, 1, 2])
def test_a_reader_keeps_its_state_and_a_copy_is_whole(folder, deals_seen):
    with planned_writer(folder) as writer:
        (folder / "results.sqlite").chmod(0o640)
        for number in range(deals_seen):
            add_deal(writer, number)
        reader = Results(folder)
        for number in range(deals_seen, 2):
            add_deal(writer, number)
    assert matches_in_a_copy(folder) == 4
    assert (folder / "results.sqlite").stat().st_mode & 0o777 == 0o640
    assert not list(folder.glob("*.new*"))
    with planned_writer(folder) as writer:
        add_deal(writer, 2)
    with reader:
        assert len(list(reader.matches())) == 2 * deals_seen
    assert matches_in_a_copy(folder) == len(list(read_matches(folder))) == 6


def test_another_programs_idle_connection_is_no_obstacle(folder):
    with planned_writer(folder) as writer:
        other = sqlite3.connect(folder / "results.sqlite")
        other.execute("SELECT * FROM plan").fetchall()
        add_deal(writer, 0)
    assert matches_in_a_copy(folder) == 2
    other.close()


def test_a_reader_that_opens_as_the_file_is_replaced_gets_the_new_one(folder, monkeypatch):
    writer, connect = planned_writer(folder), database.connect

    def connect_just_before_the_end(*arguments):
        monkeypatch.undo()
        connection = connect(*arguments)
        writer.close()
        return connection

    with Results(folder):
        add_deal(writer, 0)
        monkeypatch.setattr(database, "connect", connect_just_before_the_end)
        assert len(list(read_matches(folder))) == 2


@pytest.mark.slow
@pytest.mark.parametrize("removed", [[], ["-wal"]])
def test_a_run_can_follow_a_kill_just_after_the_replacement(folder, removed):
    program = f"""
import os, pathlib, sys
from arena_tournament.store import closing
from support.writing import add_deal, planned_writer
def killed(file):
    [os.unlink(str(file) + suffix) for suffix in {removed}], os._exit(0)
closing.remove_companions = killed
with planned_writer(pathlib.Path(sys.argv[1])) as writer:
    add_deal(writer, 0), print(flush=True), input(), add_deal(writer, 1)
"""
    command, tests = [sys.executable, "-c", program, folder], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=tests, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        reader = Results(folder)
        run.communicate(b"\n")
    assert (folder / "results.sqlite-shm").exists()
    # In a process of its own, since only other processes' locks keep the log's index alive.
    follow = "import pathlib, sys; from support.writing import *\n"
    follow += "with planned_writer(pathlib.Path(sys.argv[1])) as writer: add_deal(writer, 2)"
    subprocess.run([sys.executable, "-c", follow, folder], cwd=tests, check=True)
    with reader:
        assert len(list(reader.matches())) == 2
    assert matches_in_a_copy(folder) == 6


def test_without_room_for_a_copy_the_log_is_kept_and_named(folder, monkeypatch, capsys):
    def full(*files):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(store_closing.shutil, "copymode", full)
    with planned_writer(folder) as writer:
        reader = Results(folder)
        add_deal(writer, 0)
    reader.close()
    assert "stay in results.sqlite-wal" in capsys.readouterr().err
    assert not list(folder.glob("*.new*"))
    assert len(list(read_matches(folder))) == 2


def test_the_documented_backup_works_during_a_run(folder, tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/running.md").read_text()
    (statement,) = re.findall(r'"(VACUUM INTO .*)"', page)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "backup").mkdir()
    with planned_writer(folder) as writer:
        add_deal(writer, 0)
        with closing(database.connect(folder / "results.sqlite", "mode=ro")) as other:
            other.execute(statement)
    with planned_writer(tmp_path / "backup") as writer:
        add_deal(writer, 1)
    assert len(list(read_matches(tmp_path / "backup"))) == 4


@pytest.mark.parametrize(
    ("outer", "inner", "warned"),
    [("ext4", "nfs4", True), ("ext4", "fuse.sshfs", True), ("nfs", "tmpfs", False)],
)
def test_a_network_file_system_gets_a_warning(tmp_path, monkeypatch, capsys, outer, inner, warned):
    (tmp_path / "mount").mkdir()
    (tmp_path / "link").symlink_to("mount")
    kinds = {"/": outer, tmp_path / "mount": inner, tmp_path / "mount/le": "cifs"}
    mounts = [SimpleNamespace(mountpoint=str(path), fstype=kind) for path, kind in kinds.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    planned_writer(tmp_path / "link/league").close()
    assert ("on a network file system" in capsys.readouterr().err) == warned
