"""Finds what a bot's command needs from the machine, and names what is missing."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from arena_bots.builtin import builtin_location, builtin_names
from arena_games.registry import game_locations
from arena_server.causes import Cause
from arena_server.player import CannotStartError
from arena_tournament.launch.installation import installation_of, parts_to_run
from arena_tournament.launch.python_description import Description, describe, holds_any, importable
from arena_tournament.launch.shims import behind_shim

_PYTHON_NAMES = ("python", "python3")
_SDK_PACKAGES = ("arena_bots", "arena_games", "arena_proto")
_REFEREE_PACKAGES = ("arena_server", "arena_tournament")
_ANY_PYTHON = re.compile(r"python(3(\.\d+)?)?")
_USE_A_GRANT = (
    "Start it with plain `python`, and name the environment with `python:` in its league entry"
)
_SHEBANG_BYTES = 256


class Interpreter(NamedTuple):
    executable: str
    readable: tuple[Path, ...]
    #: Folders of packages that it would not find by itself with another HOME.
    import_path: tuple[Path, ...]
    #: Folders on its path that hold more than code, such as those of editable installs.
    projects: tuple[Path, ...] = ()


class Runtime(NamedTuple):
    command: tuple[str, ...]
    #: The installations of the programs that it names.
    readable: tuple[Path, ...]
    #: The folders of those programs, for PATH.
    search_path: tuple[str, ...]
    #: The programs outside its snapshot that it starts by their absolute paths.
    absolute: tuple[Path, ...] = ()


@cache
def interpreter(granted: str | None) -> Interpreter:
    """The granted Python, or the one that runs this."""
    try:
        python = describe(granted or sys.executable)
    except subprocess.TimeoutExpired:
        message = f"its interpreter {granted or sys.executable} does not answer"
        raise CannotStartError(message, Cause.NOT_RUNNABLE) from None
    readable = [part for prefix in python.prefixes for part in parts_to_run(prefix)]
    # A virtual environment may reach its Python through links that lie outside both prefixes.
    link = Path(python.executable)
    while link.is_symlink():
        link = _target_of(link)
        readable += installation_of(link)
    readable += filter(_is_not_ours, [*python.edited, *_linked_packages(python)])

    def is_outside(path: Path) -> bool:
        return path.exists() and not any(map(path.is_relative_to, python.prefixes))

    sites = [] if granted else [Path(path) for path in sys.path if path.endswith("-packages")]
    outside = tuple(filter(is_outside, sites))
    projects = [
        folder
        for folder in python.added
        if not any(map(folder.is_relative_to, (*readable, *outside)))
    ]
    return Interpreter(python.executable, (*readable, *outside), outside, tuple(projects))


def _target_of(link: Path) -> Path:
    return Path(os.path.normpath(link.parent / link.readlink()))


def _linked_packages(python: Description) -> Iterator[Path]:
    """Yields what installed packages link to: uv's cache, or an editable install's sources."""
    links = [path for site in python.sites for path in site.glob("*")]
    for tree in python.added:
        if tree.name.startswith("__editable__."):
            links += tree.rglob("*")
    for link in links:
        about = link / "METADATA"
        if link.is_symlink() and link.exists():
            yield _target_of(link)
        elif about.is_symlink() and about.exists() and _target_of(about).parent.name == link.name:
            # Every file of this package is a link into one folder.
            yield _target_of(about).parents[1]


def _is_not_ours(package: Path) -> bool:
    """A bot gets our own SDK, and must not get built-in bots from another copy of it."""
    return package.name not in (*_REFEREE_PACKAGES, *(ours.name for ours in sdk_packages()))


@cache
def paths_to_show(python: Interpreter, hidden: tuple[Path, ...]) -> list[Path]:
    """Lists what a sandbox shows of an interpreter: of its projects, only the code."""
    shown = [*python.readable]
    for project in python.projects:
        if project.is_file():
            shown.append(project)
        # Beside the league file or in a bot's folder, a lone module may be a bot.
        with_modules = not holds_any(project, hidden)
        code = filter(_is_not_ours, importable(project, hidden))
        shown += (path for path in code if path.exists() and (with_modules or path.is_dir()))
    return shown


@cache
def sdk_packages() -> list[Path]:
    """The folders of the SDK, of every installed game and of every built-in bot."""
    locations = [*game_locations().values()]
    for game in game_locations():
        locations += filter(None, (builtin_location(name, game) for name in builtin_names()))
    names = {*_SDK_PACKAGES, *(place.partition(":")[0].partition(".")[0] for place in locations)}
    folders = []
    for spec in filter(None, map(find_spec, sorted(names))):
        found = spec.submodule_search_locations or [spec.origin or ""]
        folders.append(Path(next(iter(found))))
    return folders


def find_runtime(command: tuple[str, ...], folder: Path, python: Interpreter) -> Runtime:
    """Checks a command that is to run in `folder`. Raises `CannotStartError`."""
    program, arguments = command[0], command[1:]
    if program in _PYTHON_NAMES:
        if arguments and arguments[0].endswith(".py"):
            _require_file(folder, arguments[0])
        return Runtime((python.executable, *arguments), (), ())
    named = [program]
    if "/" not in program and not _is_installed(program, python):
        if not (folder / program).is_file():
            raise _not_installed(program)
        program = f"./{program}"
    if "/" in program:
        named += _check_executable(folder, program, python)
    found = {name: place for name in named if (place := _on_our_path(name, python))}
    readable = [part for place in found.values() for part in _installation(place)]
    for word in (word for argument in arguments for word in argument.split()):
        # An argument may only happen to be the name of a program.
        with suppress(CannotStartError):
            if place := _on_our_path(word, python):
                readable += _installation(place)
                found[word] = place
    search_path = tuple(dict.fromkeys(str(place.parent) for place in found.values()))
    if os.path.isabs(program):
        named[0] = program = str(found.get(program, program))
    absolute = tuple(Path(name) for name in named if os.path.isabs(name))
    return Runtime((program, *arguments), tuple(readable), search_path, absolute)


def _is_installed(name: str, python: Interpreter) -> bool:
    return _comes_with(python, name) or shutil.which(name) is not None


def _comes_with(python: Interpreter, name: str) -> bool:
    """Says whether a bot finds this program in its Python's folder, which leads its PATH."""
    return "/" not in name and bool(shutil.which(name, path=os.path.dirname(python.executable)))


def _on_our_path(word: str, python: Interpreter) -> Path | None:
    """Finds the program that a word stands for, behind any shim.

    Only what is on the organiser's PATH is shown, or a command could name any file to read it.
    """
    if word in _PYTHON_NAMES or _comes_with(python, word):
        return None
    if "/" in word and not (os.path.isabs(word) and os.path.dirname(word) in os.get_exec_path()):
        return None
    place = shutil.which(word)
    return behind_shim(Path(place)) if place else None


def _installation(program: Path) -> list[Path]:
    paths = [*installation_of(program), *installation_of(program.resolve())]
    if _ANY_PYTHON.fullmatch(program.name):
        paths += interpreter(str(program)).readable
    return paths


def out_of_reach(program: Path | str, why: str) -> CannotStartError:
    """The error for a program that may well exist, but not where the bot runs."""
    advice = "Put it on PATH and start it by its name, or grant its folder with `mounts`"
    if _ANY_PYTHON.fullmatch(Path(program).name):
        advice = _USE_A_GRANT
    return CannotStartError(f"{program} {why}. {advice}", Cause.NOT_RUNNABLE)


def _not_installed(program: str) -> CannotStartError:
    return CannotStartError(
        f"the interpreter or program {program!r} is not installed", Cause.PROGRAM_MISSING
    )


def _require_file(folder: Path, name: str) -> Path:
    if not os.path.isfile(folder / name):
        raise CannotStartError(
            f"{name} is not among its files. If it is not built, run `tournament build`; "
            "otherwise check `command` and `include` in bot.yaml",
            Cause.FILE_MISSING,
        )
    return folder / name


def _check_executable(folder: Path, program: str, python: Interpreter) -> list[str]:
    """Returns the interpreter that the file's #! line names, if any."""
    if not (os.path.normpath(folder / program) + "/").startswith(f"{folder}/"):
        if os.path.isfile(folder / program):
            return []
        if os.path.isabs(program):
            raise _not_installed(program)
        raise out_of_reach(program, "lies outside its folder, and a bot runs from a copy of that")
    if _ANY_PYTHON.fullmatch(Path(program).name):
        if ".venv" in Path(program).parts:
            raise out_of_reach(program, "is in .venv, which is left out of a bot's files")
        place = folder / program
        if not place.exists() and place.parent.with_name("pyvenv.cfg").exists():
            raise out_of_reach(program, "is a link out of its folder, and so is left out")
    file = _require_file(folder, program)
    if not file.stat().st_mode & 0o111:
        raise CannotStartError(
            f"{program} has no run bit: run `chmod +x {program}`", Cause.NOT_RUNNABLE
        )
    with file.open("rb") as opened:
        first_line = opened.readline(_SHEBANG_BYTES)
    if not first_line.startswith(b"#!"):
        return []
    if first_line.endswith(b"\r\n"):
        raise CannotStartError(
            f"the #! line of {program} ends in CRLF: save the file with Unix (LF) line endings",
            Cause.NOT_RUNNABLE,
        )
    words = [word for word in first_line[2:].decode(errors="replace").split() if word[0] != "-"]
    name = words[1:2] if words and words[0].endswith("/env") else words[:1]
    if name and name[0] not in _PYTHON_NAMES and not _is_installed(name[0], python):
        raise CannotStartError(
            f"the interpreter {name[0]!r} in its #! line is not installed", Cause.PROGRAM_MISSING
        )
    return name
