"""Reads the names that learning platforms give to what students hand in."""

import re
from typing import NamedTuple

from arena_tournament.contest.intake.archive_formats import ARCHIVE_SUFFIXES

MOODLE_USER = "Participant "
_MOODLE = re.compile(r"(?P<who>.+?)_(?P<user>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)")
# Real ids are long, which tells them from the number in a name such as team_7.
_CANVAS = [
    re.compile(
        rf"(?P<who>.+?)_(?:(?:LATE|late)_)?(?P<user>\d{digits})_(?P<upload>\d{digits})_(?P<file>.+)"
    )
    for digits in ("{3,}", "+")
]
#: What Canvas adds to the name of a file that is handed in again.
_REPEAT = re.compile(r"-\d+(?=(\.\w+)+$)")
#: What a browser adds to the name of a file that is downloaded again.
_COPY = re.compile(r" ?\(\d+\)$")


class PlatformName(NamedTuple):
    #: The student's or the group's name, as the platform writes it.
    who: str
    #: The file's own name. Empty for a folder of files.
    file: str
    #: What the platform's own sheet of marks has for the student under ID or Identifier.
    user: str = ""
    #: Canvas's number for the file, which is higher for a later one.
    upload: int = 0
    #: False for what Moodle adds beside the files, such as comments.
    is_work: bool = True


def platform_name(name: str) -> PlatformName | None:
    if found := _MOODLE.fullmatch(name):
        user = f"{MOODLE_USER}{found['user']}"
        return PlatformName(found["who"], found["file"], user, is_work=found["kind"] == "file")
    for pattern in _CANVAS:
        if found := pattern.fullmatch(name):
            file = _REPEAT.sub("", found["file"])
            return PlatformName(found["who"], file, found["user"], int(found["upload"]))
    return None


def stem_of(name: str) -> str:
    """Gives a file's name without the suffix of an archive or a script."""
    for suffix in (*ARCHIVE_SUFFIXES, ".py", ".rar", ".7z"):
        if name.lower().endswith(suffix):
            return _COPY.sub("", name[: -len(suffix)])
    return name
