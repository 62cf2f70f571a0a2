"""A writer notices that its folder has gone, and touches nothing that is not its own."""

import asyncio
import os
import shutil
from pathlib import Path

import pytest

from arena_tournament import read_matches
from arena_tournament.store.place import FolderGoneError
from arena_tournament.store.reader import Results
from arena_tournament.store.watch import watching_folder
from arena_tournament.store.writer import StoreWriter
from support.stores import bytes_in
from support.writing import add_deal, planned_writer


def deleted(folder):
    shutil.rmtree(folder)


def emptied(folder):
    for file in folder.iterdir():
        file.unlink()


def moved(folder):
    folder.rename(folder.with_name("moved"))


def parent_moved(folder):
    folder.parent.rename(folder.parent.with_name("elsewhere"))


def count(folder):
    return len(list(read_matches(folder)))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "results" / "league"


@pytest.mark.parametrize(
    ("take_away", "words"),
    [(deleted, "was deleted"), (emptied, "emptied"), (moved, "was moved"), (parent_moved, "moved")],
)
def test_the_run_that_takes_its_place_loses_nothing(folder, take_away, words):
    first = planned_writer(folder)
    add_deal(first, 0)
    take_away(folder)
    with planned_writer(folder) as second:
        add_deal(second, 0)
        add_deal(second, 1)
        before = bytes_in(folder)
        with pytest.raises(FolderGoneError, match=words):
            add_deal(first, 1)
        first.close()
        assert bytes_in(folder) == before
        assert count(folder) == 4


@pytest.mark.parametrize("with_reader", [False, True])
def test_a_moved_folder_keeps_its_matches_and_can_be_continued(folder, with_reader):
    with pytest.raises(FolderGoneError, match="--out"), planned_writer(folder) as writer:
        reader = with_reader and Results(folder)
        add_deal(writer, 0)
        moved(folder)
    assert not folder.exists()
    with planned_writer(folder.with_name("moved")) as writer:
        add_deal(writer, 1)
    assert count(writer.folder) == 4
    assert not reader or not list(reader.matches())


def test_a_working_folder_that_moves_counts_as_moved(folder, monkeypatch):
    """The relative path still leads to the folder, but SQLite's own does not."""
    folder.parent.mkdir()
    monkeypatch.chdir(folder.parent)
    with pytest.raises(FolderGoneError, match="moved"), StoreWriter(Path(folder.name), ""):
        parent_moved(folder)


def test_a_deleted_log_stops_the_run_and_loses_nothing(folder):
    with pytest.raises(FolderGoneError, match="-wal was deleted"), planned_writer(folder) as writer:
        add_deal(writer, 0)
        (folder / "results.sqlite-wal").unlink()
    assert count(folder) == 2


def test_the_log_of_a_deleted_file_does_not_enter_a_new_one(folder, tmp_path):
    with planned_writer(folder) as writer:
        add_deal(writer, 0)
        killed = shutil.copytree(folder, tmp_path / "killed")
    (killed / "results.sqlite").unlink()
    StoreWriter(killed, "new").close()
    with Results(killed) as results:
        assert (results.plan.name, list(results.matches(outdated=True))) == ("new", [])


def test_it_is_named_as_the_cause_of_other_failures(folder):
    with pytest.raises(FolderGoneError, match="deleted"), planned_writer(folder):
        deleted(folder)
        os.mkdir(folder / "logs")


def test_work_that_writes_nothing_is_stopped(folder):
    async def wait_for_ever(writer):
        async with watching_folder(writer):
            moved(folder)
            await asyncio.Event().wait()

    writer = planned_writer(folder)
    with pytest.raises(FolderGoneError):
        asyncio.run(asyncio.wait_for(wait_for_ever(writer), 60))
    writer.close()
