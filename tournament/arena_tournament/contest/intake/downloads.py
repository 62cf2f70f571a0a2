"""Splits what an organiser imports, such as a learning platform's download, into submissions."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena_tournament.contest.intake.archive_formats import ARCHIVE_SUFFIXES, is_archive
from arena_tournament.contest.intake.archives import file_names, unpack
from arena_tournament.contest.intake.clutter import is_clutter
from arena_tournament.contest.intake.file_names import (
    MOODLE_USER,
    PlatformName,
    platform_name,
    stem_of,
)
from arena_tournament.contest.intake.limits import OF_A_DOWNLOAD, RejectionError
from arena_tournament.contest.intake.tidying import DOCUMENT_SUFFIXES
from arena_tournament.league.bot_file import BOT_FILES
from arena_tournament.model.errors import InputError
from arena_tournament.text.terminal import notify

_SIGNS_OF_ONE_BOT = {*BOT_FILES, "bot.py", "main.py"}


class Piece(NamedTuple):
    """A file or a folder that is to be one submission."""

    path: Path
    #: The name under which it is reported and kept.
    file: str
    #: The name of its team or its author.
    who: str
    #: The platform's number for its author.
    user: str = ""
    #: The platform's number for the file, if that shows which came later.
    upload: int = 0


def split(paths: Iterable[Path], scratch: Path, is_team: Callable[[str], bool]) -> list[Piece]:
    """Opens whole downloads, and joins the files that one student handed in side by side.

    The pieces are in the order of the paths.
    """
    places: list[Piece | list[tuple[PlatformName, Path]]] = []
    by_author: dict[tuple[str, str], list[tuple[PlatformName, Path]]] = {}
    for path in (inner for given in paths for inner in _opened(given, scratch, is_team)):
        stem = path.name if path.is_dir() else stem_of(path.name)
        named = None if is_team(stem) else platform_name(path.name)
        if named is None:
            places.append(Piece(path, path.name, stem))
        elif named.is_work:
            if not (files := by_author.setdefault((named.who, named.user), [])):
                places.append(files)
            files.append((named, path))
    pieces: list[Piece] = []
    for place in places:
        pieces += [place] if isinstance(place, Piece) else _of_one_author(place, scratch)
    return _with_groups(pieces, is_team)


def is_of_several(path: Path, scratch: Path, is_team: Callable[[str], bool]) -> bool:
    """Says whether a path is a download with the work of more than one author."""
    return len({(piece.who, piece.user) for piece in split([path], scratch, is_team)}) > 1


def _with_groups(pieces: list[Piece], is_team: Callable[[str], bool]) -> list[Piece]:
    """Moodle gives a group's files to each of its members, under the name `GROUP-Member`."""
    groups = {}
    for who in {piece.who for piece in pieces if piece.user.startswith(MOODLE_USER)}:
        starts = [who[:at] for at, letter in enumerate(who) if letter == "-" and is_team(who[:at])]
        if starts and not is_team(who):
            groups[who] = starts[-1]
    # One alone may be Anne-Marie, beside a team that is called Anne.
    members = Counter(groups.values())
    return [
        piece._replace(who=groups[piece.who], user="")
        if members[groups.get(piece.who, "")] > 1
        else piece
        for piece in pieces
    ]


def _opened(path: Path, scratch: Path, is_team: Callable[[str], bool]) -> list[Path]:
    """Returns the submissions within a download, or else the path itself."""
    if platform_name(path.name) or is_team(stem_of(path.name)):
        return [path]
    if path.is_dir():
        names = [child.name for child in path.iterdir() if not is_clutter(child.name)]
        if not _is_download(names, is_team):
            return [path]
        return [child for name in sorted(names) if _is_work(child := path / name)]
    files = file_names(path, OF_A_DOWNLOAD) if is_archive(path) else []
    top: tuple[str, ...] = ()
    while not _is_download(names := sorted({parts[len(top)] for parts in files}), is_team):
        if len(names) != 1 or len(files[0]) == len(top) + 1:
            return [path]
        top += (names[0],)
    folder = Path(tempfile.mkdtemp(dir=scratch))
    try:
        unpack(path, folder, OF_A_DOWNLOAD)
    except RejectionError as error:
        raise InputError(f"{path}: {error}") from None
    return [child for name in names if _is_work(child := folder.joinpath(*top, name))]


def _is_download(names: list[str], is_team: Callable[[str], bool]) -> bool:
    if _SIGNS_OF_ONE_BOT & {name.lower() for name in names}:
        return False
    names = [name for name in names if platform_name(name) or not _is_document(name)]
    if 2 * sum(1 for name in names if platform_name(name)) > len(names):
        return True
    of_teams = sum(is_team(stem_of(name)) for name in names)
    archives = sum(name.lower().endswith(ARCHIVE_SUFFIXES) for name in names)
    return len(names) > 1 and 2 * max(of_teams, archives) > len(names)


def _is_document(name: str) -> bool:
    return name.lower().endswith((*DOCUMENT_SUFFIXES, ".csv", ".xlsx"))


def _is_work(path: Path) -> bool:
    if path.is_symlink() or not (path.is_dir() or path.is_file()):
        notify(f"{path.name} is passed over: it is a link or a device.")
    elif _is_document(path.name) and not platform_name(path.name):
        notify(f"{path.name} is passed over: it is no bot.")
    else:
        return True
    return False


def _of_one_author(files: list[tuple[PlatformName, Path]], scratch: Path) -> Iterator[Piece]:
    """Yields each archive or folder as a submission, and loose files as one, oldest first."""
    files = sorted(files, key=lambda file: file[0].upload)
    whole = [(n, p) for n, p in files if p.is_dir() or p.name.lower().endswith(ARCHIVE_SUFFIXES)]
    loose = [file for file in files if file not in whole]
    if whole and all(_is_document(path.name) for _, path in loose):
        for _, path in loose:
            notify(f"{path.name} is passed over: its author's bot is in another file.")
    elif len(loose) == 1:
        whole += loose
    else:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for named, path in loose:
            shutil.copyfile(path, folder / (named.file if named.file.strip(".") else path.name))
        name = " + ".join(path.name for _, path in loose)
        whole.append((loose[-1][0]._replace(file=name), folder))
    for named, path in sorted(whole, key=lambda file: file[0].upload):
        shown = named.file if path.parent == scratch else path.name
        yield Piece(path, shown, named.who, named.user, named.upload)
