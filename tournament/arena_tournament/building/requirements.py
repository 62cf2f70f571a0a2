"""A Python bot's requirements.txt, as it is given to pip."""

import os
import re
import shlex
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from arena_tournament.league.bot_file import BOT_FILES
from arena_tournament.league.paths import real_path
from arena_tournament.league.text_file import read_text
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Program

REQUIREMENTS_FILE = "requirements.txt"
_MOST_BYTES, _MOST_LINES = 2**20, 1000
_MOST_WORDS, _MOST_SCRIPT_CHARACTERS = 50, 2**16
_OURS = "tabletop-arena"
#: The SDK imports these, so a bot must have versions that suit it.
_OF_THE_SDK = ("grpcio", "protobuf")
# Under our own names a registry has nothing, or a stranger's package.
_SUPPLIED = {_OURS, "arena-bots", "arena-games", "arena-proto", "python", *_OF_THE_SDK}
_PYTHON = re.compile(r"\bpython[\d.]*\b|\.py\b")
_NAME = re.compile(r"([A-Za-z0-9][\w.-]*)(?=$|[\s\[<>=!~;@(])|.*#egg=([\w.-]+)")
_NESTED = re.compile(r"(-r|-c|--requirement|--constraint)[\s=]*(?!\w+://)(\S.*)")
_EDITABLE = re.compile(r"^(-e|--editable)[\s=]+")
#: How `pip freeze` writes a package that conda has installed.
_FROM_CONDA = re.compile(r"([\w.-]+) @ file://\S*/(?:work|dist/[^/\s]+\.whl)")
_COMMENT = re.compile(r"(^|\s)#.*")


class Requirements(NamedTuple):
    lines: list[str]
    #: The names of those that are not installed, because every bot has them.
    supplied: list[str]


def is_own_file(path: Path, folder: Path) -> bool:
    """Says whether it is a plain file within the folder, wherever its links lead."""
    return os.path.isfile(path) and real_path(path).is_relative_to(real_path(folder))


def mentions(words: tuple[str, ...], folder: Path, pattern: re.Pattern[str]) -> bool:
    """Searches a command, and the shell scripts that it names."""
    texts = [" ".join(words)]
    for word in words[:_MOST_WORDS]:
        with suppress(OSError, ValueError):
            if is_own_file(folder / word, folder):
                with (folder / word).open(errors="replace") as file:
                    text = file.read(_MOST_SCRIPT_CHARACTERS)
                texts += [text] if text.startswith("#!") or word.endswith(".sh") else []
    return any(map(pattern.search, texts))


def is_python_bot(program: Program) -> bool:
    """A lone .py file is not one here: a requirements.txt beside it may be anybody's."""
    with suppress(OSError):
        if any(name.lower() in BOT_FILES for name in os.listdir(program.folder)):
            return mentions(program.command, program.folder, _PYTHON)
    return False


def has_requirements(program: Program) -> bool:
    return os.path.isfile(program.folder / REQUIREMENTS_FILE) and is_python_bot(program)


def read_requirements(folder: Path) -> Requirements:
    """Raises `InputError`."""
    file = folder / REQUIREMENTS_FILE
    # pip quotes what it cannot parse, so a link would let an author read the organiser's files.
    if not is_own_file(file, folder):
        raise InputError(f"{REQUIREMENTS_FILE} is a link out of the bot's folder")
    text = read_text(file, REQUIREMENTS_FILE, _MOST_BYTES).replace("\\\n", " ")
    lines, supplied = [], []
    for written in text.splitlines():
        # An editable install would point to a folder that the bot does not have when it plays.
        line = _EDITABLE.sub("", _COMMENT.sub("", written).strip())
        if found := _FROM_CONDA.fullmatch(line):
            line = found[1]
        name = _name_in(line)
        if name in _SUPPLIED or line in sys.stdlib_module_names:
            supplied.append(name)
        elif nested := _NESTED.fullmatch(line):
            # pip reads our copy, which lies elsewhere.
            lines.append(f"{nested[1]} {shlex.quote(str(folder / nested[2]))}")
        elif line:
            lines.append(line)
    if len(lines) > _MOST_LINES:
        raise InputError(f"{REQUIREMENTS_FILE} has more than the limit of {_MOST_LINES:,} packages")
    return Requirements(lines, supplied)


def not_installed_here(requirements: Requirements) -> list[str]:
    """Names the packages that our own interpreter lacks in any version."""
    missing = []
    for name in filter(None, (_name_in(line) for line in requirements.lines if ";" not in line)):
        try:
            metadata.version(name)
        except metadata.PackageNotFoundError:
            missing.append(name)
    return missing


def are_met_here(requirements: Requirements) -> bool:
    """Says whether our own interpreter plainly has them all, so that pip would do nothing."""
    try:
        wanted = [Requirement(line) for line in requirements.lines]
        return all(
            not (one.url or one.extras)
            and one.specifier.contains(metadata.version(one.name), prereleases=True)
            for one in wanted
            if not one.marker or one.marker.evaluate()
        )
    except (ValueError, metadata.PackageNotFoundError):
        return False


def sdk_constraints() -> list[str]:
    return [line for line in metadata.requires(_OURS) or () if _name_in(line) in _OF_THE_SDK]


def _name_in(line: str) -> str:
    found = _NAME.match(line)
    return re.sub(r"[-_.]+", "-", found[1] or found[2]).lower() if found else ""
