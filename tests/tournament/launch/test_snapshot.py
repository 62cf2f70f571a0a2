import io
import os
import tarfile
from dataclasses import replace

import pytest

from arena_tournament.launch import snapshot, snapshot_files
from arena_tournament.launch.snapshot import (
    SnapshotError,
    left_out_by_include,
    take_snapshot,
    unpack_snapshot,
)
from arena_tournament.league.bot_file import read_bot
from arena_tournament.model.league import Program


def make_bot(folder, *names, include=()):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return Program(folder, ("./bot",), include=include)


def names_in(archive):
    with tarfile.open(archive) as tar:
        return tar.getnames()


def test_the_same_content_gives_the_same_bytes_anywhere(tmp_path):
    first = take_snapshot(make_bot(tmp_path / "a", "bot", "花/é"), tmp_path / "one")
    other = make_bot(tmp_path / "b", "花/é", "bot", ".git/HEAD", "花/__pycache__/x", ".venv/x")
    os.utime(other.folder / "bot", (5, 5))
    (other.folder / "bot").chmod(0o600)
    second = take_snapshot(other, tmp_path / "two")
    assert (first.name, first.read_bytes()) == (second.name, second.read_bytes())
    assert len(first.stem) == 16


def test_whatever_changes_play_changes_the_version(tmp_path):
    program, out = make_bot(tmp_path / "a", "bot"), tmp_path / "out"
    file = program.folder / "bot"
    for variant in (program, replace(program, command=("x",)), replace(program, protocol="stdio")):
        take_snapshot(variant, out)
    for change in (
        lambda: file.write_text("but"),
        lambda: file.chmod(0o755),
        lambda: file.rename(file.with_name("other")),
    ):
        change()
        take_snapshot(program, out)
    assert len(list(out.iterdir())) == 6


def test_an_existing_archive_is_not_written_again(tmp_path):
    program = make_bot(tmp_path / "a", "bot")
    before = take_snapshot(program, tmp_path / "out").stat()
    assert take_snapshot(program, tmp_path / "out").stat().st_ino == before.st_ino


def test_the_league_and_any_results_stay_out(tmp_path):
    program = make_bot(tmp_path, "bot", "league.yaml", "out/key", "old/results.sqlite", "old/key")
    archive = take_snapshot(
        program, tmp_path / "tars", [tmp_path / "out", tmp_path / "league.yaml"]
    )
    assert names_in(archive) == ["bot"]


@pytest.mark.parametrize(
    ("include", "names"),
    [
        (("*.py",), ["a.py"]),
        (("**/*.py",), ["a.py", "src/b.py", "src/deep/c.py"]),
        (("./src/",), ["src/b.py", "src/deep/c.py", "src/deep/d.txt"]),
        (("src/*/*.txt", "a.py", "unbuilt"), ["a.py", "src/deep/d.txt"]),
        (("run",), ["run", "src/deep/c.py"]),
    ],
)
def test_include(tmp_path, include, names):
    files = ("a.py", "src/b.py", "src/deep/c.py", "src/deep/d.txt")
    program = make_bot(tmp_path / "a", *files, include=include)
    (program.folder / "run").symlink_to("src/deep/c.py")
    assert names_in(take_snapshot(program, tmp_path / "out")) == names


@pytest.mark.parametrize("name", ["ada.py", "a[1]*.py", "-c.py"])
def test_a_single_file_comes_alone(tmp_path, name):
    make_bot(tmp_path / "class", name, "a1.py", "ben/ada.py")
    program = read_bot(tmp_path / "class" / name).program
    assert names_in(take_snapshot(program, tmp_path / "out")) == [name]
    assert program.command[1] in (name, f"./{name}")
    assert not program.command[1].startswith("-")


def test_links_inside_work_and_nothing_else_gets_in(tmp_path, capsys):
    make_bot(tmp_path / "outside", "secret")
    program = make_bot(tmp_path / "a", "modules/tsc/cli", "modules/.bin/keep")
    folder = program.folder
    (folder / "modules/tsc/cli").chmod(0o4755)
    links = {
        "modules/.bin/tsc": "../tsc/cli",
        "absolute": folder / "modules",
        "modules/up": "..",
        "file": "../outside/secret",
        "folder": tmp_path / "outside",
        "through": "modules/up/../outside/secret",
        "loop": "loop",
    }
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    archive = take_snapshot(program, tmp_path / "out")
    copy = tmp_path / "copy"
    unpack_snapshot(archive, copy)
    unpack_snapshot(archive, copy)
    assert sorted(os.listdir(copy)) == ["absolute", "modules"]
    assert (copy / "absolute/up/modules/.bin/tsc").resolve() == copy / "modules/tsc/cli"
    assert (copy / "modules/tsc/cli").stat().st_mode & 0o7777 == 0o755
    assert f"{folder / 'file'} and 2 more" in capsys.readouterr().err


def test_limits(tmp_path, monkeypatch):
    program = make_bot(tmp_path / "a", "one", "two", "weights")
    os.truncate(program.folder / "weights", 2**30)
    with pytest.raises(SnapshotError, match=r"limit of 512 MB, reached at weights.*mounts"):
        take_snapshot(program, tmp_path / "out")
    with pytest.raises(SnapshotError, match="too many files to search"):
        patterns = tuple("**/" * 1000 + str(n) for n in range(700))
        take_snapshot(replace(program, include=patterns), tmp_path / "out")
    monkeypatch.setattr(snapshot_files, "MOST_FILES", 1)
    with pytest.raises(SnapshotError, match="limit of 1 files"):
        take_snapshot(replace(program, include=("???",)), tmp_path / "out")
    with pytest.raises(SnapshotError, match="limit of 64 levels"):
        take_snapshot(make_bot(tmp_path / "b", "d/" * 70 + "f"), tmp_path / "out")
    assert not os.listdir(tmp_path / "out")


def after_each(monkeypatch, step, change):
    real = getattr(snapshot, step)

    def then_change(*arguments):
        result = real(*arguments)
        change()
        return result

    monkeypatch.setattr(snapshot, step, then_change)


@pytest.mark.parametrize("step", ["list_files", "_version"])
def test_a_folder_swapped_for_a_link_meanwhile_is_not_followed(tmp_path, monkeypatch, step):
    make_bot(tmp_path / "outside", "key")
    program = make_bot(tmp_path / "a", "bot", "data/key")
    data = program.folder / "data"

    def swap():
        if not data.is_symlink():
            data.rename(tmp_path / "moved")
            data.symlink_to(tmp_path / "outside")

    after_each(monkeypatch, step, swap)
    archive = take_snapshot(program, tmp_path / "out")
    assert names_in(archive) == ["bot"]
    assert list((tmp_path / "out").iterdir()) == [archive]


def test_a_file_that_keeps_changing_is_named(tmp_path, monkeypatch):
    program = make_bot(tmp_path / "a", "train.log")
    log = program.folder / "train.log"
    after_each(monkeypatch, "_version", lambda: log.write_text(log.read_text() + "."))
    with pytest.raises(SnapshotError, match=r"train\.log keeps changing"):
        take_snapshot(program, tmp_path / "out")
    assert not os.listdir(tmp_path / "out")


@pytest.mark.parametrize(
    "members",
    [
        [("../escaped", tarfile.REGTYPE, "")],
        [("link", tarfile.SYMTYPE, "..")],
        [("link", tarfile.SYMTYPE, "/tmp")],
        [("a/up", tarfile.SYMTYPE, ".."), ("link", tarfile.SYMTYPE, "a/up/..")],
        [("a/up", tarfile.SYMTYPE, ".."), ("a/up/link", tarfile.SYMTYPE, "../..")],
        [("hard", tarfile.LNKTYPE, "../bad.tar")],
        [("pipe", tarfile.FIFOTYPE, "")],
    ],
)
def test_an_archive_that_reaches_outside_is_refused_whole(tmp_path, members):
    with tarfile.open(tmp_path / "bad.tar", "w") as tar:
        for name, kind, target in members:
            header = tarfile.TarInfo(name)
            header.type, header.linkname = kind, target
            tar.addfile(header, io.BytesIO())
    with pytest.raises(SnapshotError, match="damaged"):
        unpack_snapshot(tmp_path / "bad.tar", tmp_path / "copy")
    assert os.listdir(tmp_path) == ["bad.tar"]


def test_names_what_include_leaves_out(tmp_path):
    kept, ignored = ["bot.py", "data/a.bin"], [".git/index", "old/__pycache__/a.pyc"]
    for name in (*kept, *ignored, "data/b.txt", "lib/deep/think.py", "out/results.sqlite"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    program = Program(tmp_path, ("python", "bot.py"), include=("*.py", "data/*.bin"))
    assert left_out_by_include(program) == ["data/b.txt", "lib/"]
    assert left_out_by_include(Program(tmp_path, program.command)) == []
