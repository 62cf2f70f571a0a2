"""The toolchains that build commands need: where they are, and which one is missing."""

import shutil
from collections.abc import Sequence
from pathlib import Path

#: For each build program: the toolchain in words, and the other programs that it calls.
_TOOLCHAINS: dict[str, tuple[str, tuple[str, ...]]] = {
    "cargo": ("Rust (through rustup) and a C compiler", ("cc",)),
    "cmake": ("CMake, make and a C++ compiler", ("c++", "make")),
    "go": ("Go", ()),
    "mvn": ("Maven and a JDK", ("javac",)),
    "npm": ("Node.js with npm", ("node",)),
}
# Not a whole prefix, which may be ~/.cargo with its credentials.
_PARTS_OF_A_TOOLCHAIN = ("bin", "boot", "conf", "include", "lib*", "release", "share/cmake*")
#: Files that mark a prefix as holding a toolchain and nothing else: Go's, and conda's.
_WHOLE_TOOLCHAIN_MARKS = ("go.env", "conda-meta")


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
    return {path for link in found for p in (link, link.resolve()) for path in _installation(p)}


def _installation(program: Path) -> list[Path]:
    prefix = program.parent.parent
    if program.parent.name not in ("bin", "shims") or Path.home().is_relative_to(prefix):
        return [program]
    if program.parent.name == "shims" or any((prefix / m).exists() for m in _WHOLE_TOOLCHAIN_MARKS):
        return [prefix]
    return [path for part in _PARTS_OF_A_TOOLCHAIN for path in prefix.glob(part)]
