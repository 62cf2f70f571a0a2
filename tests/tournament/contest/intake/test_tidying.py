import gzip
import itertools
import random
import stat
import struct
import tarfile
import unicodedata
import zipfile

import pytest

from arena_tournament.contest.intake import archive_formats
from arena_tournament.contest.intake.archives import unpack
from arena_tournament.contest.intake.limits import Limits, RejectionError
from arena_tournament.contest.intake.log import Log, scrubbed
from arena_tournament.contest.intake.tidying import digest_of_contents, tidy
from arena_tournament.contest.packing import pack_folder
from support.submissions import BOT, PLAIN, tar_bytes, write, zip_bytes


def tidied(folder, content, name="bot.zip"):
    assumed = []
    entry = tidy(write(folder / "in" / "file", content), name, folder / "bot", assumed)
    files = sorted(
        str(p.relative_to(folder / "bot")) for p in (folder / "bot").rglob("*") if p.is_file()
    )
    return " ".join(entry.program.command), files, " ".join(assumed)


@pytest.mark.parametrize("pack", [zip_bytes, tar_bytes])
@pytest.mark.parametrize(
    ("files", "command", "kept", "said"),
    [
        ({"bot.py": BOT, "bot.yaml": PLAIN}, "python bot.py", ["bot.py"], ""),
        (
            {"a/b/bot.py": BOT, "a/b/.DS_Store": "", "__MACOSX/a/b/._bot.py": "", "a/b/._x": ""},
            "python bot.py",
            ["bot.py"],
            "the folder a/b",
        ),
        (
            {"Main.py": BOT, "lib/x.py": ""},
            "python Main.py",
            ["Main.py", "lib/x.py"],
            "no bot.yaml",
        ),
        ({"main.py": "import bot", "bot.py": ""}, "python main.py", ["bot.py", "main.py"], "main"),
        (
            {"main.py": "", "bot.py": "from main import x"},
            "python bot.py",
            ["bot.py", "main.py"],
            "",
        ),
        ({"my agent.py": BOT}, "python my agent.py", ["my agent.py"], "my agent.py"),
        (
            {"x\\bot.py": BOT, "x\\d\\w.json": ""},
            "python bot.py",
            ["bot.py", "d/w.json"],
            "folder x",
        ),
        ({"bot.yaml.txt": "command: python a.py", "a.py": ""}, "python a.py", ["a.py"], "yaml.txt"),
        (
            {"src/bot.py": BOT, "report.pdf": "", "requirements.txt": ""},
            "python bot.py",
            ["bot.py", "requirements.txt"],
            "left out: report.pdf",
        ),
        (
            {
                "bot.py": BOT,
                "env/pyvenv.cfg": "",
                "env/lib/main.py": "",
                ".arena-packages/x.py": "",
            },
            "python bot.py",
            ["bot.py"],
            "env",
        ),
        (
            {"x/in.zip": zip_bytes({"bot.py": BOT}), "x/a.pdf": ""},
            "python bot.py",
            ["bot.py"],
            "in.zip",
        ),
        (
            {
                "bot.yaml": "{command: ./b, build: make}",
                "build/CMakeCache.txt": "",
                "node_modules/x": "",
            },
            "./b",
            [],
            "build, node_modules",
        ),
        (
            {"bot.yaml": "command: node a.js", "node_modules/x": ""},
            "node a.js",
            ["node_modules/x"],
            "",
        ),
        (
            {"bot.py": BOT, unicodedata.normalize("NFD", "é.json"): ""},
            "python bot.py",
            ["bot.py", "é.json"],
            "",
        ),
    ],
)
def test_takes_what_people_send(tmp_path, pack, files, command, kept, said):
    found = tidied(tmp_path, pack(files))
    assert found[:2] == (command, sorted([*kept, "bot.yaml"]))
    assert said in found[2]


def test_a_lone_script_cannot_hide_a_module(tmp_path):
    assert tidied(tmp_path, BOT, "random.py")[:2] == ("python bot.py", ["bot.py", "bot.yaml"])


def test_a_zip_that_does_not_declare_its_utf_8(tmp_path):
    data = zip_bytes({"bot.py": BOT, "XX.json": ""}).replace(b"XX", "ä".encode())
    assert "ä.json" in tidied(tmp_path, data)[1]


def test_scripts_are_mended_and_data_is_not(tmp_path):
    files = {"bot.yaml": "command: ./go\r\n", "go": "\ufeff#!/bin/sh\r\nx\r\n", "data": "1\r\n"}
    said = tidied(tmp_path, zip_bytes(files | {"lib/engine": "\x7fELF\r\n"}))[2]
    assert "LF in go." in said
    found = {
        name: (path.read_bytes(), bool(path.stat().st_mode & stat.S_IXUSR))
        for name in ("go", "data", "lib/engine")
        for path in [tmp_path / "bot" / name]
    }
    assert found == {
        "go": (b"#!/bin/sh\nx\n", True),
        "data": (b"1\r\n", False),
        "lib/engine": (b"\x7fELF\r\n", True),
    }


def special(kind):
    info = tarfile.TarInfo("odd")
    info.type, info.linkname = kind, "../outside"
    return tar_bytes({info: "", "bot.py": BOT})


def zipped_link():
    info = zipfile.ZipInfo("odd")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zip_bytes({info: "../outside", "bot.py": BOT})


def with_entry_field(offset, form, value):
    data = bytearray(zip_bytes({"bot.py": BOT * 100}))
    struct.pack_into(form, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


def huge_header(kind):
    info = tarfile.TarInfo("x")
    info.type, info.size = kind, 2**32
    return gzip.compress(info.tobuf() + bytes(2**16))


REFUSED = {
    "climbs": (zip_bytes({"../outside": "", "bot.py": BOT}), "leaves the bot's folder"),
    "climbs on Windows": (zip_bytes({"a\\..\\..\\outside": ""}), "leaves the bot's folder"),
    "climbs through clutter": (tar_bytes({".git/../../outside": ""}), "leaves the bot's folder"),
    "absolute": (tar_bytes({"/outside": ""}), "leaves the bot's folder"),
    "drive": (zip_bytes({"C:\\outside": ""}), "leaves the bot's folder"),
    "link": (special(tarfile.SYMTYPE), "'odd' is a link"),
    "hard link": (special(tarfile.LNKTYPE), "'odd' is a link"),
    "zipped link": (zipped_link(), "'odd' is a link"),
    "pipe": (special(tarfile.FIFOTYPE), "a device or a pipe"),
    "zip bomb": (with_entry_field(24, "<I", 2**31), "limit of 512 MB"),
    "zip that lies of its size": (with_entry_field(24, "<I", 5), "damaged"),
    "tar bomb": (huge_header(tarfile.REGTYPE), "limit of 512 MB"),
    "header bomb": (huge_header(tarfile.XHDTYPE), "headers are too long"),
    "name bomb": (huge_header(tarfile.GNUTYPE_LONGNAME), "headers are too long"),
    "bzip2 zip": (zip_bytes({"bot.py": BOT}, zipfile.ZIP_BZIP2), "Deflate"),
    "password": (with_entry_field(8, "<H", 1), "password"),
    "deep": (zip_bytes({"a/" * 40 + "bot.py": BOT}), "limit of 32 levels"),
    "long name": (zip_bytes({"a" * 300: ""}), "too long"),
    "file and folder": (zip_bytes({"a": "", "a/b": ""}), "both a file and a folder"),
    "cut zip": (zip_bytes({"bot.py": BOT})[:-30], "damaged"),
    "cut tar": (tar_bytes({"bot.py": BOT})[:-6], "damaged"),
    "empty": (b"", "is empty"),
    "empty zip": (zip_bytes({}), "no files"),
    "empty folder": (tar_bytes({}, "w"), "no files"),
    "rar": (b"Rar!\x1a\x07\x00", "not a zip, a tar.gz or a .py"),
    "no bot": (zip_bytes({"a.py": "", "b.py": ""}), "only a.py, b.py; add a bot.yaml"),
    "two scripts": (zip_bytes({"main.py": BOT, "bot.py": BOT}), "both bot.py and main.py"),
    "two bots": (zip_bytes({"v1/bot.py": BOT, "v2/bot.py": BOT}), "several bots"),
    "bad bot.yaml": (zip_bytes({"bot.yaml": "comand: x"}), "^bot.yaml:1.*did you mean 'command'"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_their_cause(tmp_path, case):
    content, reason = REFUSED[case]
    with pytest.raises(RejectionError, match=reason):
        tidied(tmp_path / "work", content)
    assert [path.name for path in tmp_path.iterdir()] == ["work"]
    assert not list(tmp_path.rglob("outside"))


@pytest.mark.parametrize("pack", [zip_bytes, tar_bytes])
@pytest.mark.parametrize(
    ("fits", "beyond"),
    [
        ({f"{n}": "" for n in range(5)}, {"one more": ""}),
        ({"a/b/c/d/e/file": ""}, {"f/file": ""}),
        ({f".git/{n}": "" for n in range(8)}, {"one more": ""}),
        ({"a": "x" * 100}, {"b": "x"}),
    ],
)
def test_an_archive_beyond_a_limit_writes_nothing(tmp_path, pack, fits, beyond):
    limits = Limits(files=5, size=100, entries=8)
    unpack(write(tmp_path / "fits", pack(fits)), tmp_path / "first", limits)
    with pytest.raises(RejectionError, match="limit"):
        unpack(write(tmp_path / "beyond", pack(fits | beyond)), tmp_path / "second", limits)
    assert not (tmp_path / "second").exists()


@pytest.mark.parametrize("pack", [zip_bytes, lambda files: tar_bytes(files, "w")[:2600], tar_bytes])
def test_a_damaged_archive_is_unpacked_or_rejected(tmp_path, pack):
    rng, whole, rejected = random.Random(1), pack({"a/bot.py": BOT, "a/é": "1"}), 0
    for number in range(150):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(len(data))] = rng.choice([0, 255, rng.randrange(256)])
        try:
            unpack(write(tmp_path / "file", bytes(data)), tmp_path / str(number))
        except RejectionError:
            rejected += 1
    assert rejected > 20


def test_a_tar_file_that_repeats_names_is_read_forwards(tmp_path, monkeypatch):
    names = [*map(str, range(50)), *map(str, reversed(range(50)))]
    archive = tar_bytes({tarfile.TarInfo(name): str(at) for at, name in enumerate(names)})
    seek, steps_back = gzip.GzipFile.seek, []

    def noted(file, offset, whence=0):
        steps_back.append(not whence and offset < seek(file, 0, 1))
        return seek(file, offset, whence)

    monkeypatch.setattr(gzip.GzipFile, "seek", noted)
    unpack(write(tmp_path / "file", archive), tmp_path / "out")
    assert (sum(steps_back), (tmp_path / "out/0").read_text()) == (1, "99")


def test_a_tar_file_that_is_slow_to_unpack_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive_formats, "thread_time", itertools.count().__next__)
    with pytest.raises(RejectionError, match="limit of 15 s"):
        tidied(tmp_path, tar_bytes({f"{number}": "" for number in range(20)}))


def test_a_folder_packs_alike_without_its_clutter_and_follows_no_link(tmp_path):
    own = {"bot.yaml": "{command: ./b, build: make}", "src/a.c": "int"}
    clutter = {".git/HEAD": "", "target/CACHEDIR.TAG": "", "results/x/results.sqlite": ""}
    pack_folder(write(tmp_path / "a", own), tmp_path / "a.tgz")
    pack_folder(write(tmp_path / "b", own | clutter), tmp_path / "b.tgz")
    assert (tmp_path / "a.tgz").read_bytes() == (tmp_path / "b.tgz").read_bytes()
    (tmp_path / "a/link").symlink_to(tmp_path / "b")
    pack_folder(tmp_path / "a", tmp_path / "a.tgz")
    with pytest.raises(RejectionError, match="'link' is a link"):
        unpack(tmp_path / "a.tgz", tmp_path / "out")


def test_a_copy_has_the_same_contents_under_other_names(tmp_path):
    copy = {"main.py": BOT.replace("\n", "\r\n"), "bot.yaml": "name: x", "README.md": "ours"}
    folders = {"a": {"bot.py": BOT}, "b": copy, "c": {"bot.py": BOT + "1"}}
    a, b, c = (digest_of_contents(write(tmp_path / k, v)) for k, v in folders.items())
    assert a == b != c


def test_a_log_loses_paths_credentials_and_the_middle_of_a_flood(tmp_path):
    log = Log()
    for line in (
        f"{tmp_path}/src/a.c:1 and /bot/lib/b.py and /home/ada/contest/league.yaml",
        "https://ada:hunter2@mirror.example/simple is hunter2 \x1b[0m",
        *map(str, range(10_000)),
    ):
        log.add(line)
    lines = scrubbed(str(log), tmp_path, ["hunter2"]).splitlines()
    assert lines[:2] == [
        "src/a.c:1 and lib/b.py and …/league.yaml",
        "https://mirror.example/simple is *** \\x1b[0m",
    ]
    assert (len(lines), lines[-1]) == (301, "9999")
