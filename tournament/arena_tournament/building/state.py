"""Whether a bot's build is up to date."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from arena_tournament.building.requirements import is_own_file
from arena_tournament.model.cache import cache_folder
from arena_tournament.model.folder import PACKAGES_FOLDER
from arena_tournament.model.league import Entry, Program

#: Each file's size and time of change, by its path within the bot's folder.
Listing = dict[PurePosixPath, tuple[int, int]]

_UNLISTED_FOLDERS = {"__pycache__", "node_modules"}
_OUTPUT_FOLDERS = {"bin", "build", "dist", "obj", "out", "results", "target"}
_MOST_HASHED_BYTES = 2**20


def list_files(folder: Path) -> Listing:
    listing = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [f for f in folders if f[0] != "." and f not in _UNLISTED_FOLDERS]
        within = PurePosixPath(Path(parent).relative_to(folder))
        for name in files:
            with suppress(OSError):
                status = os.stat(os.path.join(parent, name))
                listing[within / name] = status.st_size, status.st_mtime_ns
    return listing


def source_digests(program: Program) -> dict[PurePosixPath, object]:
    """Identifies the sources by content, because builds write lock files and generated code again,
    unchanged.
    """
    listing = list_files(program.folder)
    digests: dict[PurePosixPath, object] = {}
    for path in _sources(program, listing):
        digests[path], file = listing[path], program.folder / path
        with suppress(OSError):
            if listing[path][0] <= _MOST_HASHED_BYTES and is_own_file(file, program.folder):
                digests[path] = hashlib.sha256(file.read_bytes()).digest()
    return digests


def remember_build(program: Program, sources: dict[PurePosixPath, object]) -> None:
    """Notes a build that succeeded. `sources` are the digests from before it."""
    after = list_files(program.folder)
    edited_meanwhile = not sources.items() <= source_digests(program).items()
    # Without a cache folder, a bot is merely built more often.
    with suppress(OSError, RuntimeError):
        stamp = _stamp(program)
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_text("" if edited_meanwhile else _fingerprint(program, after))
        _failure_stamp(program).unlink(missing_ok=True)


def remember_failure(program: Program) -> None:
    """Notes a build that failed, until one succeeds."""
    with suppress(OSError, RuntimeError):
        stamp = _failure_stamp(program)
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.touch()
        if was_built(program):
            _stamp(program).write_text("")


def was_built(program: Program) -> bool:
    """Says whether a build of ours has ever succeeded in its folder."""
    try:
        return _stamp(program).exists()
    except (OSError, RuntimeError):
        return False


def latest_build_failed(program: Program) -> bool:
    """Says whether our last build of it failed, and nobody has made all its products anew since."""
    try:
        failed = _failure_stamp(program).stat().st_mtime_ns
    except (OSError, RuntimeError):
        return False
    listing = list_files(program.folder)
    made = [listing[path][1] for path in listing if _is_product(program, path)]
    return bool(program.build) and min(made, default=failed) <= failed


def unchanged_since_build(program: Program) -> bool:
    try:
        return _stamp(program).read_text() == _fingerprint(program, list_files(program.folder))
    except (OSError, RuntimeError):
        return False


def remember_install(entry: Entry, program: Program) -> None:
    """Notes that its requirements.txt is installed. That may have left no file in its folder."""
    with suppress(OSError, RuntimeError):
        stamp = _install_stamp(program)
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_text(_install_fingerprint(entry, program))


def was_installed(program: Program) -> bool:
    try:
        return _install_stamp(program).exists()
    except (OSError, RuntimeError):
        return False


def install_is_current(entry: Entry, program: Program) -> bool:
    try:
        return _install_stamp(program).read_text() == _install_fingerprint(entry, program)
    except (OSError, RuntimeError):
        return False


def forget_install(program: Program) -> bool:
    """Returns whether an install had been noted."""
    try:
        _install_stamp(program).unlink()
    except (OSError, RuntimeError):
        return False
    return True


def missing_product(program: Program) -> str | None:
    """A file that the bot's command names and that is not there, if that can be told."""
    for place, word in enumerate(program.command):
        path = PurePosixPath(word)
        is_own_program = place == 0 and "/" in word and not path.is_absolute()
        is_included = any(map(path.is_relative_to, set(program.include) - {".", "./"}))
        if (is_own_program or is_included) and not (program.folder / path).exists():
            return word
    return None


def newer_source(program: Program) -> PurePosixPath | None:
    """The source that changed last, if that was after the last build, by us or by the author."""
    listing = list_files(program.folder)
    builds = [listing[path][1] for path in listing if _is_product(program, path)]
    with suppress(OSError, RuntimeError):
        builds.append(_stamp(program).stat().st_mtime_ns)
    newest = max(_sources(program, listing), key=lambda path: listing[path][1], default=None)
    return newest if newest and builds and listing[newest][1] > max(builds) else None


def _is_product(program: Program, path: PurePosixPath) -> bool:
    names = [PurePosixPath(word) for word in (*program.command, *program.include)]
    return any(
        name.parts and (path.is_relative_to(name) or path.match(str(name))) for name in names
    )


def _sources(program: Program, listing: Listing) -> Iterator[PurePosixPath]:
    for path in listing:
        about_the_bot = path.name[0] == "." or path.name == "bot.yaml" or path.suffix == ".md"
        if not (about_the_bot or path.parts[0] in _OUTPUT_FOLDERS or _is_product(program, path)):
            yield path


def _fingerprint(program: Program, listing: Listing) -> str:
    return hashlib.sha256(ascii((program.build, sorted(listing.items()))).encode()).hexdigest()


def _install_fingerprint(entry: Entry, program: Program) -> str:
    folder = program.folder
    # requirements.txt may take in others.
    files = sorted(file for file in folder.glob("*requirements*.txt") if is_own_file(file, folder))
    texts = [file.read_bytes() for file in files if file.stat().st_size <= _MOST_HASHED_BYTES]
    facts = entry.grants.python or sys.executable, texts, (folder / PACKAGES_FOLDER).exists()
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _install_stamp(program: Program) -> Path:
    return _stamp(program).with_suffix(".installed")


def _failure_stamp(program: Program) -> Path:
    return _stamp(program).with_suffix(".failed")


def _stamp(program: Program) -> Path:
    """Names the file that records a build.

    It lies outside the bot's folder, where it would change the bot's version and could be forged.
    """
    name = hashlib.sha256(os.fsencode(program.folder.resolve())).hexdigest()[:32]
    return cache_folder() / "builds" / name
