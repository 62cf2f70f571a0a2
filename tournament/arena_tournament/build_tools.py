"""What the usual build commands need, so that a missing toolchain can be named."""

import shutil
from pathlib import Path

#: For each build program: the toolchain in words, and the other programs that it calls.
_TOOLCHAINS: dict[str, tuple[str, tuple[str, ...]]] = {
    "cargo": ("Rust (through rustup) and a C compiler", ("cc",)),
    "cmake": ("CMake, make and a C++ compiler", ("c++", "make")),
    "go": ("Go", ()),
    "mvn": ("Maven and a JDK", ("javac",)),
    "npm": ("Node.js with npm", ("node",)),
}


def missing_toolchain(program: str) -> str | None:
    """Names what is not on PATH of a build program and those it calls, and what to install."""
    toolchain, called = _TOOLCHAINS.get(Path(program).name, ("it", ()))
    for needed in called if "/" in program else (program, *called):
        if not shutil.which(needed):
            return f"`{needed}` is not on PATH: install {toolchain}"
    return None
