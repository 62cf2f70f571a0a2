import hashlib
import os
import shutil
import sys
import venv
from pathlib import Path

import pytest

from arena_tournament.hosting import file_digests
from arena_tournament.hosting.file_digests import digest_of
from arena_tournament.hosting.packages import digest_of_packages


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(file_digests, "SETTLING_SECONDS", 0)
    return tmp_path / "cache"


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def data(tmp_path):
    for name in ("data/deep/net.bin", "blobs/one", "elsewhere/book.txt"):
        write(tmp_path / name, "1")
    (tmp_path / "data/blob").symlink_to("../blobs/one")
    (tmp_path / "data/books").symlink_to(tmp_path / "elsewhere")
    return tmp_path / "data"


@pytest.fixture
def read(monkeypatch):
    names, real = [], hashlib.file_digest

    def file_digest(file, kind):
        names.append(Path(file.name).name)
        return real(file, kind)

    monkeypatch.setattr(hashlib, "file_digest", file_digest)
    return names


def rewrite_keeping_times(path):
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_text("2")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "same size and time": lambda data: rewrite_keeping_times(data / "deep/net.bin"),
    "added": lambda data: write(data / "deep/.new"),
    "removed": lambda data: (data / "deep/net.bin").unlink(),
    "renamed": lambda data: (data / "deep").rename(data / "other"),
    "run bit": lambda data: (data / "deep/net.bin").chmod(0o755),
    "behind a link to a file": lambda data: write(data / "blob", "22"),
    "behind a link to a folder": lambda data: write(data / "books/book.txt", "22"),
    "in an environment": lambda data: write(data / ".venv/lib.py"),
    "gone": shutil.rmtree,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_gives_another_digest(data, change):
    before = digest_of(data)
    CHANGES[change](data)
    assert digest_of(data) != before


def test_times_tools_caches_and_excluded_folders_do_not_count(data):
    (data / "results").mkdir()
    before = digest_of(data, [data / "results"])
    os.utime(data / "deep/net.bin", (1, 1))
    for name in ("__pycache__/a.pyc", ".git/index", "results/results.sqlite"):
        write(data / name)
    assert digest_of(data, [data / "results"]) == before
    assert digest_of(shutil.copytree(data, data.with_name("copy"), symlinks=True)) != before
    shutil.rmtree(data.with_name("copy") / "results")
    assert digest_of(data.with_name("copy")) == before


def test_loops_pipes_and_links_upwards_are_not_read(data, read):
    for name, target in {"loop": "loop", "self": ".", "up": "..", "all": "/"}.items():
        (data / name).symlink_to(target)
    (data / "kernel").symlink_to("/proc/self")
    (data / "zeros").symlink_to("/dev/zero")
    os.mkfifo(data / "pipe")
    digest_of(data)
    assert sorted(read) == ["blob", "book.txt", "net.bin"]


def test_only_what_has_changed_is_read_again(data, read, cache):
    first = digest_of(data)
    read.clear()
    assert (digest_of(data), read) == (first, [])
    write(data / "deep/net.bin", "22")
    second = digest_of(data)
    assert read == ["net.bin"]
    [file] = cache.glob("*/digests/*")
    assert file.stat().st_mode & 0o077 == 0
    file.write_text("[1")
    assert digest_of(data) == second


def test_a_digest_does_not_change_the_cache_that_it_is_of(cache):
    write(cache / "models/net.bin")
    assert digest_of(cache) == digest_of(cache)


def test_a_file_that_has_only_just_changed_is_not_trusted(data, read, monkeypatch):
    monkeypatch.setattr(file_digests, "SETTLING_SECONDS", 3600)
    digest_of(data / "deep")
    digest_of(data / "deep")
    assert read == ["net.bin"] * 2


FINDER = """
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "mapped":
            return importlib.util.spec_from_file_location(name, {!r})
sys.meta_path.append(Finder)
"""


@pytest.mark.slow
def test_an_interpreters_packages_count_even_when_editable(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    [site] = (tmp_path / "env").glob("lib/python*/site-packages")
    write(site / "project.pth", f"{tmp_path / 'project'}\nimport finder\n")
    write(site / "finder.py", FINDER.format(str(tmp_path / "far/mapped/__init__.py")))
    write(site / "mapped-1.dist-info/METADATA", "Name: mapped\n")
    write(site / "mapped-1.dist-info/direct_url.json", '{"dir_info": {"editable": true}}')
    write(tmp_path / "far/mapped/__init__.py")
    write(tmp_path / "project/pack/__init__.py")

    def digest():
        return digest_of_packages(tmp_path / "env/bin/python", [tmp_path / "project/league.yaml"])

    seen = [digest()]
    for name in ("notes.md", "league.yaml", "entries/ada.py"):
        write(tmp_path / "project" / name)
    assert digest() == seen[0]
    for path in (site / "net/weights.bin", "project/pack/a.bin", "project/b.py", "far/mapped/c.py"):
        write(tmp_path / path, "1")
        seen.append(digest())
    assert len(set(seen)) == 5
    assert digest_of_packages(Path(sys.executable + "-missing"), []) == "does not run"
