"""The bots that a pattern finds. They are strangers' work: a flaw in one withdraws only it."""

import glob
import itertools
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_tournament.league.bot_file import BOT_FILES, read_bot
from arena_tournament.league.paths import real_path, spellings
from arena_tournament.league.spelling import MOST_NAME_LENGTH, checked_name, repaired_name
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry
from arena_tournament.text.terminal import printable

# What lies beside entries without being one. Anything else is taken for a failed submission.
_BYSTANDER_NAMES = {"__pycache__", "__macosx", "__init__.py", "readme", "license", "makefile"}
_BYSTANDER_SUFFIXES = {".md", ".txt", ".csv", ".pdf", ".xlsx", ".yaml", ".yml", ".ini", ".db"}
_MOST_DEFECT_LENGTH = 1000


class Found(NamedTuple):
    #: As the pattern spells it: relative to the league file, unless the pattern is absolute.
    shown: Path
    #: Where it must really be. If it is elsewhere, a part that a wildcard matched is a link.
    path: Path


def is_pattern(written: str) -> bool:
    return any(character in written for character in "*?[")


def find_bots(base: Path, pattern: str, most: int) -> list[Found]:
    """Finds what matches and may be a bot, in order of name. The search stops after `most`."""
    for form in spellings(pattern):
        parts = Path(form).parts
        fixed = Path(*itertools.takewhile(lambda part: not is_pattern(part), parts))
        root = real_path(base / fixed)
        matches = map(Path, glob.iglob(str(Path(form).relative_to(fixed)), root_dir=root))
        bots = (m.parent if m.name.lower() in BOT_FILES else m for m in matches)
        found = (Found(fixed / bot, root / bot) for bot in bots)
        if kept := set(itertools.islice((f for f in found if _may_be_bot(f.path, base)), most)):
            return sorted(kept)
    return []


def _may_be_bot(path: Path, base: Path) -> bool:
    if os.path.isfile(path / BOT_FILES[0]):
        return True
    if path.name.lower() in _BYSTANDER_NAMES or path == real_path(base) / "results":
        return False
    return os.path.isdir(path) or path.suffix.lower() not in _BYSTANDER_SUFFIXES


def name_of(path: Path) -> str:
    is_script = path.suffix.lower() == ".py" and not os.path.isdir(path)
    return path.stem if is_script else path.name


def read_found(found: Found) -> Entry:
    """The entry, named by its file or folder whatever its bot.yaml says."""
    name = name_of(found.path)
    try:
        name = checked_name(name)
        if real_path(found.path) != found.path or os.path.islink(found.path):
            raise InputError(
                f"{found.shown} is a link, which a pattern does not follow; "
                "put the bot itself there, or give it an entry of its own"
            )
        return replace(read_bot(found.path, found.shown), name=name, from_pattern=True)
    except (InputError, ValueError) as error:
        return withdrawn(repaired_name(name), str(error))


def withdrawn(name: str, defect: str) -> Entry:
    # A file's name may hold bytes that are not text, which the store could not keep.
    text = printable(defect).encode(errors="backslashreplace").decode()
    return Entry(name, defect=text[:_MOST_DEFECT_LENGTH], from_pattern=True)


def with_distinct_names(entries: list[Entry], taken: Iterable[str]) -> list[Entry]:
    """Withdraws each found entry whose name is taken, and shows it under a numbered name."""
    names = set(taken)
    losers = []
    # A sound bot keeps its name before a defective one.
    for index, entry in sorted(enumerate(entries), key=lambda item: item[1].defect is not None):
        if entry.name in names:
            losers.append(index)
        names.add(entry.name)
    distinct = list(entries)
    for index in losers:
        entry = entries[index]
        numbered = (f"{entry.name[: MOST_NAME_LENGTH - 8]} ({n})" for n in itertools.count(2))
        name = next(name for name in numbered if name not in names)
        names.add(name)
        clash = f"another bot is already called {entry.name!r}: rename this one's file or folder"
        distinct[index] = withdrawn(name, entry.defect or clash)
    return distinct
