"""Whatever a killed writer left is read whole, and stays as it is."""

import shutil
import subprocess
import sys

import pytest

from arena_tournament.model.errors import ArenaError
from arena_tournament.store.lock import lock_for_run
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.command import TOURNAMENT, tournament
from support.stores import bytes_in, conditions_for, make_store
from support.toolchains import require_sandbox

MATCHES = 120


def kill_after(folder, statements):
    program = (
        "import os, sqlite3, sys\n"
        "database = sqlite3.connect(sys.argv[1], isolation_level=None)\n"
        "database.executescript(sys.argv[2]); os._exit(0)"
    )
    command = [sys.executable, "-c", program, folder / "results.sqlite", statements]
    subprocess.run(command, check=True)


def log_and_index(folder):
    """Only the log says that the matches count."""
    kill_after(
        folder,
        "UPDATE tables SET wanted = wanted - 40; PRAGMA journal_mode = WAL;"
        "UPDATE tables SET wanted = wanted + 40",
    )


def log_without_index(folder):
    log_and_index(folder)
    (folder / "results.sqlite-shm").unlink()


def only_the_logs_header(folder):
    kill_after(folder, "PRAGMA journal_mode = WAL; DELETE FROM blocks")
    with (folder / "results.sqlite-wal").open("r+b") as log:
        log.truncate(32)


def no_log_yet(folder):
    kill_after(folder, "PRAGMA journal_mode = WAL")
    assert not (folder / "results.sqlite-wal").exists()


def hot_journal(folder):
    """Only the journal has the blocks: a small cache makes the deletion reach the file."""
    kill_after(
        folder,
        "PRAGMA cache_size = 1; BEGIN; DELETE FROM blocks;"
        "CREATE TABLE filler AS SELECT zeroblob(1000000)",
    )
    assert (folder / "results.sqlite-journal").read_bytes()[0]


each_state = pytest.mark.parametrize(
    "leave", [log_and_index, log_without_index, only_the_logs_header, no_log_yet, hot_journal]
)


@pytest.fixture
def store(tmp_path):
    return make_store(tmp_path / "store", ["a", "b", "c"], [conditions_for("hanamikoji")], deals=20)


def export_from_read_only_disk(folder):
    require_sandbox()
    bind = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", folder, folder]
    return subprocess.run([*bind, TOURNAMENT, "export", folder], capture_output=True, text=True)


@each_state
def test_reading_changes_no_byte_and_leaves_no_copy(store, leave, tmp_path, monkeypatch):
    leave(store)
    before = bytes_in(store)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    assert len(tournament("export", store).stdout.splitlines()) == MATCHES
    assert bytes_in(store) == before
    assert not list((tmp_path / "temporary").iterdir())


@each_state
def test_a_read_only_disk_is_read(store, leave):
    leave(store)
    assert len(export_from_read_only_disk(store).stdout.splitlines()) == MATCHES


@each_state
def test_an_ordinary_reader_can_be_followed_by_a_writer(store, leave):
    leave(store)
    with Results(store) as results:
        assert len(list(results.matches())) == MATCHES
    with StoreWriter(store, "") as writer, Results(store) as results:
        assert (writer.next_fresh_deal(1), results.complete) == (1, True)


def test_a_writer_can_begin_beside_an_ordinary_reader_of_the_log(store):
    log_and_index(store)
    with Results(store) as results, StoreWriter(store, "") as writer:
        assert (writer.next_fresh_deal(1), results.complete) == (1, True)


def test_a_live_run_is_never_read_from_a_copy(store):
    log_without_index(store)
    with lock_for_run(store):
        refused = export_from_read_only_disk(store)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "cannot use" in refused.stderr


def test_a_copy_is_dropped_if_a_run_came_while_it_was_made(store, monkeypatch):
    log_without_index(store)
    copy_file = shutil.copyfile

    def copy_and_run(source, target):
        copy_file(source, target)
        StoreWriter(store, "").close()

    monkeypatch.setattr(shutil, "copyfile", copy_and_run)
    with Results(store, untouched=True) as results:
        assert len(list(results.matches())) == MATCHES


def test_no_room_for_the_copy_is_explained(store, monkeypatch):
    log_without_index(store)

    def full(source, target):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    with pytest.raises(ArenaError, match=r"cannot copy .* to read it: .*No space left"):
        Results(store, untouched=True)
