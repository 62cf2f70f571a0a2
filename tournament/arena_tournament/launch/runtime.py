"""Finds what a bot's command needs from the machine, and names what is missing."""

import os
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from arena_bots.builtin import builtin_location, builtin_names
from arena_games.registry import game_locations
from arena_server.causes import Cause
from arena_server.player import CannotStartError
from arena_tournament.launch.installation import installation_of, parts_of
from arena_tournament.launch.machine import raise_if_shortage

_PYTHON_NAMES = ("python", "python3")
_SDK_PACKAGES = ("arena_bots", "arena_games", "arena_proto")
_DESCRIBE_PYTHON = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"
_SHEBANG_BYTES = 256


class Interpreter(NamedTuple):
    executable: str
    readable: tuple[Path, ...]
    #: Folders of packages that it would not find by itself with another HOME.
    import_path: tuple[Path, ...]


class Runtime(NamedTuple):
    command: tuple[str, ...]
    #: The installations of the programs that it names.
    readable: tuple[Path, ...]
    #: The folders of those programs, for PATH.
    search_path: tuple[str, ...]


@cache
def interpreter(granted: str | None) -> Interpreter:
    """The granted Python, or the one that runs this."""
    if granted is None:
        executable, prefixes = sys.executable, [sys.prefix, sys.base_prefix]
        sites = [Path(p) for p in sys.path if p.endswith("-packages") and os.path.isdir(p)]
    else:
        try:
            described = subprocess.run(
                [granted, "-I", "-c", _DESCRIBE_PYTHON], capture_output=True, text=True, check=True
            )
        except (OSError, subprocess.CalledProcessError) as error:
            if isinstance(error, OSError):
                raise_if_shortage(error)
            raise CannotStartError(
                f"its interpreter {granted} does not run: {error}", Cause.NOT_RUNNABLE
            ) from error
        (executable, *prefixes), sites = described.stdout.splitlines(), []
    readable = [part for prefix in prefixes for part in parts_of(Path(prefix))]
    # A virtual environment may reach its Python through links that lie outside both prefixes.
    link = Path(executable)
    while link.is_symlink():
        link = Path(os.path.normpath(link.parent / link.readlink()))
        readable += installation_of(link)
    outside = [site for site in sites if not any(map(site.is_relative_to, prefixes))]
    return Interpreter(executable, (*readable, *outside), tuple(outside))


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
    if "/" not in program and shutil.which(program) is None:
        if not (folder / program).is_file():
            raise _not_installed(program)
        program = f"./{program}"
    if "/" in program:
        named += _check_executable(folder, program)
    # Only what is on the organiser's PATH is shown, or a command could name any file to read it.
    words = [*named, *(word for argument in arguments for word in argument.split())]
    found = [
        Path(place)
        for word in words
        if Path(word).name not in _PYTHON_NAMES
        and (place := shutil.which(Path(word).name))
        and word in (place, Path(word).name)
    ]
    readable = [
        part for p in found for part in (*installation_of(p), *installation_of(p.resolve()))
    ]
    search_path = tuple(dict.fromkeys(str(place.parent) for place in found))
    return Runtime((program, *arguments), tuple(readable), search_path)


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


def _check_executable(folder: Path, program: str) -> list[str]:
    """Returns the interpreter that the file's #! line names, if any."""
    if not (os.path.normpath(folder / program) + "/").startswith(f"{folder}/"):
        if not os.path.isfile(folder / program):
            raise _not_installed(program)
        return []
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
    if name and name[0] not in _PYTHON_NAMES and shutil.which(name[0]) is None:
        raise CannotStartError(
            f"the interpreter {name[0]!r} in its #! line is not installed", Cause.PROGRAM_MISSING
        )
    return name
