"""Makes a bot's folder of what people really send, and says what it assumed."""

import hashlib
import os
import shutil
from pathlib import Path

from arena_tournament.contest.intake.archive_formats import ARCHIVE_SUFFIXES, is_archive
from arena_tournament.contest.intake.archives import unpack
from arena_tournament.contest.intake.clutter import is_left_by_a_build
from arena_tournament.contest.intake.finding import files_in, find_bot, listed
from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.league.bot_file import BOT_FILES, read_bot
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry, Program

#: What may come with an archive, and is not a bot.
DOCUMENT_SUFFIXES = (
    ".pdf",
    ".doc",
    ".docx",
    ".odt",
    ".rtf",
    ".md",
    ".txt",
    ".html",
    ".png",
    ".jpg",
)
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_MOST_SCRIPT_BYTES = 2**20


def tidy(file: Path, file_name: str, folder: Path, assumed: list[str]) -> Entry:
    """Makes `folder` of a file that was handed in. It also works beside that folder."""
    top = folder.with_name("unpacked")
    _open(file, file_name, top, assumed)
    files = [path for path in files_in(top) if path.suffix.lower() not in DOCUMENT_SUFFIXES]
    if len(files) == 1 and files[0].name.lower().endswith(ARCHIVE_SUFFIXES):
        assumed.append(f"The bot is in the archive {files[0].name} within it.")
        top = folder.with_name("unpacked-again")
        _open(files[0], files[0].name, top, assumed)
    find_bot(top, assumed).rename(folder)
    entry = read_entry(folder)
    assert entry.program
    if entry.program.build:
        _remove_earlier_builds(folder, assumed)
    _mend_programs(entry.program, assumed)
    return entry


def read_entry(folder: Path) -> Entry:
    try:
        return read_bot(folder, Path())
    except InputError as error:
        raise RejectionError(str(error)) from None


def digest_of_contents(folder: Path) -> str:
    """Digests what a copy would share: not names, line ends, notes, or the bot.yaml."""
    files = files_in(folder)
    own = [f for f in files if f.name.lower() not in BOT_FILES and f.suffix.lower() != ".md"]
    digests = []
    for file in own or files:
        digest = hashlib.sha256()
        with file.open("rb") as opened:
            while piece := opened.read(_MOST_SCRIPT_BYTES):
                digest.update(piece.replace(b"\r", b""))
        digests.append(digest.digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def _open(file: Path, name: str, top: Path, assumed: list[str]) -> None:
    if not file.stat().st_size:
        raise RejectionError(f"{name} is empty")
    if is_archive(file):
        if left_out := unpack(file, top):
            assumed.append(f"Left out as no part of the bot: {', '.join(left_out[:12])}.")
    elif name.lower().endswith(".py"):
        top.mkdir()
        # Under its own name it could hide a module, as random.py would.
        shutil.copyfile(file, top / "bot.py")
    else:
        raise RejectionError(f"{name} is not a zip, a tar.gz or a .py file; hand in one of those")


def _remove_earlier_builds(folder: Path, assumed: list[str]) -> None:
    removed = []
    for parent, children, _ in os.walk(folder):
        for name in sorted(children):
            if is_left_by_a_build(path := Path(parent, name)):
                shutil.rmtree(path)
                children.remove(name)
                removed.append(path)
    if removed:
        assumed.append(f"Left out, since its build makes them anew: {listed(removed, folder)}.")


def _mend_programs(program: Program, assumed: list[str]) -> None:
    """Gives back the run bits that a zip loses, and takes Windows' line ends out of scripts."""
    folder, converted, made_runnable = program.folder, [], []
    named = {
        os.path.normpath(folder / words[0]) for words in (program.command, program.build) if words
    }
    for file in files_in(folder):
        with file.open("rb") as opened:
            start = opened.read(8).removeprefix(_BYTE_ORDER_MARK)
        is_script = start.startswith(b"#!") or file.suffix.lower() == ".sh"
        if is_script and file.stat().st_size <= _MOST_SCRIPT_BYTES:
            text = file.read_bytes()
            mended = text.removeprefix(_BYTE_ORDER_MARK).replace(b"\r\n", b"\n")
            # A script with an archive behind it has a first line that is already right.
            if mended.partition(b"\n")[0] != text.partition(b"\n")[0]:
                file.write_bytes(mended)
                converted.append(file)
        runs = is_script or start.startswith(b"\x7fELF") or str(file) in named
        if runs and not file.stat().st_mode & 0o100:
            file.chmod(0o755)
            made_runnable.append(file)
    if converted:
        assumed.append(f"Line ends are changed from CRLF to LF in {listed(converted, folder)}.")
    if made_runnable:
        assumed.append(f"The run bit is set on {listed(made_runnable, folder)}.")
