"""Unpacks a stranger's zip or tar file. Its whole list is checked before a byte is written."""

import errno
import re
import shutil
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from arena_tournament.contest.intake.archive_formats import DAMAGE, Kind, Member, members_of
from arena_tournament.contest.intake.clutter import MARKS_OF_CLUTTER, is_clutter
from arena_tournament.contest.intake.limits import (
    MOST_DEPTH,
    OF_A_SUBMISSION,
    Limits,
    RejectionError,
)
from arena_tournament.league.spelling import quoted

Parts = tuple[str, ...]

_MOST_NAME_BYTES, _MOST_PATH_BYTES = 255, 700
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def unpack(archive: Path, target: Path, limits: Limits = OF_A_SUBMISSION) -> list[str]:
    """Unpacks into a folder, and returns the names of the clutter that it left out."""
    try:
        with members_of(archive, limits) as members:
            files, left_out = _chosen(members, limits)
            target.mkdir(exist_ok=True)
            for parts, member in files.items():
                _write(member, target.joinpath(*parts))
    except (OSError, *DAMAGE) as error:
        # gzip and bz2 report bad data as an OSError without a number. A bad offset gives EINVAL.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise RejectionError(f"the archive is damaged ({error}); pack and send it again") from None
    return left_out


def file_names(archive: Path, limits: Limits) -> list[Parts]:
    """Lists the files that are not clutter. An archive that cannot be read has none."""
    try:
        with members_of(archive, limits) as members:
            return list(_chosen(members, limits)[0])
    except (OSError, RejectionError, *DAMAGE):
        return []


def _chosen(members: Iterable[Member], limits: Limits) -> tuple[dict[Parts, Member], list[str]]:
    listed: dict[Parts, Member] = {}
    size = 0
    for count, member in enumerate(members, 1):
        size += member.size
        limits.check(entries=count, size=size)
        parts = _parts(member.name)
        if parts and member.kind is not Kind.FOLDER:
            # In the archive's order: a step back decompresses a tar file from its start again.
            listed.pop(parts, None)
            listed[parts] = member
    marked = {parts[:-1] for parts in listed if parts[-1] in MARKS_OF_CLUTTER}
    files, left_out = {}, set()
    for parts, member in listed.items():
        if clutter := _clutter_in(parts, marked):
            left_out.add("._*" if clutter.startswith("._") else clutter)
        elif member.kind is Kind.FILE:
            files[parts] = member
            limits.check(files=len(files))
        else:
            raise RejectionError(
                f"{quoted(member.name)} is {member.kind}, and a submission holds only files and "
                "folders; put a copy of the file in its place, or leave it out"
            )
    folders = {parts[:depth] for parts in files for depth in range(1, len(parts))}
    limits.check(files=len(folders))
    if both := folders & files.keys():
        raise RejectionError(f"{quoted('/'.join(min(both)))} is both a file and a folder")
    return files, sorted(left_out)


def _clutter_in(parts: Parts, marked: set[Parts]) -> str | None:
    for depth, name in enumerate(parts):
        if is_clutter(name, parts[depth - 1] if depth else "") or parts[: depth + 1] in marked:
            return name
    return None


def _parts(name: str) -> Parts:
    # Some Windows programs write backslashes, and macOS stores an accent apart from its letter.
    path = unicodedata.normalize("NFC", name.replace("\\", "/"))
    parts = tuple(part for part in path.split("/") if part not in ("", "."))
    if ".." in parts or (parts and _ABSOLUTE.match(path)):
        raise RejectionError(
            f"the path {quoted(name)} leaves the bot's folder; pack the folder itself, with "
            "relative paths"
        )
    if len(parts) > MOST_DEPTH:
        raise RejectionError(f"its folders are nested beyond the limit of {MOST_DEPTH} levels")
    lengths = [len(part.encode(errors="replace")) for part in parts]
    if (
        "\0" in path
        or max(lengths, default=0) > _MOST_NAME_BYTES
        or sum(lengths) > _MOST_PATH_BYTES
    ):
        raise RejectionError(
            f"the name {quoted(name)} is too long or cannot be a file's; rename it"
        )
    return parts


def _write(member: Member, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with member.open() as source, path.open("xb") as file:
            shutil.copyfileobj(source, file)
    except (FileExistsError, NotADirectoryError):
        raise RejectionError(
            f"{quoted(member.name)} differs from another name only in capitals; rename one"
        ) from None
    path.chmod(0o755 if member.runnable else 0o644)
