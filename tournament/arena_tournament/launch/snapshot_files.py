"""Which of a bot's files go into its snapshot."""

import os
import stat
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena_tournament.model.errors import InputError
from arena_tournament.model.folder import PACKAGES_FOLDER, RESULTS_FILE

MOST_BYTES = 512 * 2**20
MOST_FILES = 50_000
MOST_DEPTH = 64
#: Of a name with a pattern. This bounds the search of a folder that is mostly left out.
_MOST_COMPARISONS = 2_000_000
#: Tools rewrite these by themselves, which must not make a new version of the bot.
REWRITTEN_BY_TOOLS = frozenset(
    {".git", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".DS_Store"}
)
_LEFT_OUT = REWRITTEN_BY_TOOLS | {".venv"}
_ADVICE = "list what the bot needs under `include` in its bot.yaml"

Pattern = tuple[str, ...]


class SnapshotError(InputError):
    """A bot's folder cannot be made into a snapshot, or a snapshot cannot be unpacked."""


class Member(NamedTuple):
    #: Relative to the bot's folder.
    name: str
    status: os.stat_result
    #: Where a link leads, relative to the bot's folder, with no link on the way. None for a file.
    target: str | None = None


@dataclass
class Listing:
    members: dict[str, Member] = field(default_factory=dict)
    #: Links that were left out because they lead out of the folder.
    outward_links: set[str] = field(default_factory=set)


def list_files(folder: Path, include: Sequence[str], exclude: Iterable[Path] = ()) -> Listing:
    """The files and inward links that `include` selects. `folder` has no link in its path.

    What its requirements.txt has installed is always selected.
    """
    excluded = {_identity(os.stat(path)) for path in exclude if os.path.exists(path)}
    if _identity(os.stat(folder)) in excluded and not include:
        raise SnapshotError(f"the bot's folder {folder} is also the results folder: use another")
    walk = _Walk(folder, excluded)
    patterns: set[Pattern] = set(map(_split, (*include, PACKAGES_FOLDER))) if include else {()}
    tried: set[Pattern] = set()
    while patterns:
        walk.enter(str(folder), None, "", patterns)
        tried |= patterns
        # A link that is included brings what it leads to.
        members = walk.listing.members
        walk.spend(len(members))
        targets = (m.target for m in members.values() if m.target and m.target not in members)
        patterns = set() if () in tried else {_split(escape(target)) for target in targets} - tried
    return walk.listing


def list_left_out(folder: Path, members: Collection[str]) -> list[str]:
    """Lists what is not among the members, without entering a folder that has none of them."""
    entered = {parent for name in members for parent in PurePosixPath(name).parents}
    left_out = []
    for parent in entered or {PurePosixPath()}:
        for child in (folder / parent).iterdir():
            name = parent / child.name
            if child.name in _LEFT_OUT or name in entered or str(name) in members:
                continue
            if child.is_symlink() or child.is_file():
                leads_inside = Path(os.path.realpath(child)).is_relative_to(folder)
                left_out += [str(name)] if leads_inside and child.exists() else []
            elif child.is_dir() and _holds_own_files(child):
                left_out.append(f"{name}/")
    return sorted(left_out)


def _holds_own_files(folder: Path) -> bool:
    for _, folders, files in os.walk(folder):
        if RESULTS_FILE in files:
            folders.clear()
        elif set(files) - _LEFT_OUT:
            return True
        folders[:] = set(folders) - _LEFT_OUT
    return False


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _split(pattern: str) -> Pattern:
    return tuple(part for part in pattern.split("/") if part not in ("", "."))


def _after(patterns: Collection[Pattern], name: str) -> set[Pattern]:
    """What is left of the patterns below `name`. The empty pattern takes all that is there."""
    if () in patterns:
        return {()}
    left = set()
    for pattern in patterns:
        while pattern and pattern[0] == "**":
            left.add(pattern)
            pattern = pattern[1:]
        if not pattern or fnmatchcase(name, pattern[0]):
            left.add(pattern[1:])
    return left


class _Walk:
    def __init__(self, folder: Path, excluded: set[tuple[int, int]]) -> None:
        self._folder = folder
        self._excluded = excluded
        self._bytes = self._comparisons = 0
        self.listing = Listing()

    def spend(self, comparisons: int) -> None:
        self._comparisons += comparisons
        if self._comparisons > _MOST_COMPARISONS:
            raise SnapshotError("it has too many files to search with so many `include` patterns")

    def enter(self, name: str, parent: int | None, prefix: str, patterns: set[Pattern]) -> None:
        if prefix.count("/") > MOST_DEPTH:
            raise SnapshotError(f"its folders are nested beyond the limit of {MOST_DEPTH} levels")
        # By descriptor, so that a folder swapped for a link meanwhile cannot lead the walk outside.
        descriptor = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
        try:
            names = os.listdir(descriptor)
            # An earlier run's results hold a key, and every bot's files and logs.
            if prefix and RESULTS_FILE in names:
                return
            self.spend(len(names) * sum(len(pattern) or 1 for pattern in patterns))
            for child in names:
                if child not in _LEFT_OUT and (left := _after(patterns, child)):
                    self._visit(child, descriptor, prefix + child, left)
        finally:
            os.close(descriptor)

    def _visit(self, child: str, parent: int, name: str, patterns: set[Pattern]) -> None:
        status = os.stat(child, dir_fd=parent, follow_symlinks=False)
        if _identity(status) in self._excluded or name in self.listing.members:
            return
        if stat.S_ISDIR(status.st_mode):
            self.enter(child, parent, name + "/", patterns)
        elif stat.S_ISLNK(status.st_mode):
            self._visit_link(name, status, patterns)
        elif stat.S_ISREG(status.st_mode) and () in patterns:
            self._bytes += status.st_size
            if self._bytes > MOST_BYTES:
                raise SnapshotError(
                    f"its files are larger than the limit of {MOST_BYTES >> 20} MB, reached at "
                    f"{name}; {_ADVICE}, and have large data granted as `mounts`"
                )
            self._add(Member(name, status))

    def _visit_link(self, name: str, status: os.stat_result, patterns: set[Pattern]) -> None:
        path = self._folder / name
        is_on_the_way = any(p and p[0] != "**" for p in patterns) and os.path.isdir(path)
        if () not in patterns and not is_on_the_way:
            return
        # A link that leads nowhere is dropped: editors make such links as lock files.
        if not os.path.exists(path):
            return
        target = Path(os.path.realpath(path))
        if target.is_relative_to(self._folder):
            self._add(Member(name, status, target.relative_to(self._folder).as_posix()))
        else:
            self.listing.outward_links.add(name)

    def _add(self, member: Member) -> None:
        self.listing.members[member.name] = member
        if len(self.listing.members) > MOST_FILES:
            raise SnapshotError(f"it has more than the limit of {MOST_FILES:,} files; {_ADVICE}")
