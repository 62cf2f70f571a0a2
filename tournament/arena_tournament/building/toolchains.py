"""The toolchains that build commands need: where they are, and which one is missing."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from arena_tournament.launch.installation import installation_of

#: For each build program: the toolchain in words, and the other programs that it calls.
_TOOLCHAINS: dict[str, tuple[str, tuple[str, ...]]] = {
    "cargo": ("Rust (through rustup) and a C compiler", ("cc",)),
    "cmake": ("CMake, make and a C++ compiler", ("c++", "make")),
    "go": ("Go", ()),
    "mvn": ("Maven and a JDK", ("javac",)),
    "npm": ("Node.js with npm", ("node",)),
}


def missing_toolchain(command: Sequence[str]) -> str | None:
    """Names a program that the command needs and that is not on PATH, and what to install."""
    # A line with && is given to a shell, so the tools are among the words of an argument.
    tools = [word for argument in command for word in argument.split() if word in _TOOLCHAINS]
    for tool in tools if "/" in command[0] else (command[0], *tools):
        toolchain, called = _TOOLCHAINS.get(tool, ("it", ()))
        for program in (tool, *called):
            if not shutil.which(program):
                return f"`{program}` is not on PATH: install {toolchain}"
    return None


def toolchain_paths(command: Sequence[str]) -> set[Path]:
    """The installations of the usual toolchains, and of the programs on PATH in the command."""
    names = {word for argument in command for word in argument.split() if "/" not in word}
    for program, (_, called) in _TOOLCHAINS.items():
        names |= {program, *called}
    found = [Path(place) for name in names if (place := shutil.which(name))]
    programs = {*found, *(link.resolve() for link in found)}
    return {path for program in programs for path in installation_of(program, to_build=True)}
