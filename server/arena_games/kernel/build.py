"""Compiles a kernel. The build hook loads this file by its path, so it imports none of ours."""

import os
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

#: Set to 0, it switches the kernels off: none is compiled, and none is loaded.
KERNELS_VARIABLE = "ARENA_KERNELS"
SHARED_FOLDER = Path(__file__).parent

_OFF = ("0", "off", "no", "false")
_FLAGS = (
    *("-std=c11", "-O3", "-fPIC", "-shared", "-fno-semantic-interposition"),
    # A game's state lies within the bytes of an ArenaState.
    "-fno-strict-aliasing",
)
_NOT_FOR_BOTS = ("matches.c", "vector.c", "arrays.c")
_LINES_SHOWN = 20


class BuildError(Exception):
    """A kernel could not be compiled."""


def switched_off() -> bool:
    return os.environ.get(KERNELS_VARIABLE, "").strip().lower() in _OFF


def source_files(folder: Path) -> list[Path]:
    """Lists the headers and sources of the kernel in this folder, the shared ones included."""
    return [*sorted(SHARED_FOLDER.glob("*.[ch]")), *sorted(folder.glob("*.[ch]"))]


def source_files_for_bots(folder: Path) -> list[Path]:
    """Lists the files that a bot in another language needs. They compile side by side."""
    return [file for file in source_files(folder) if file.name not in _NOT_FOR_BOTS]


def library_name(folder: Path) -> str:
    """Names the library by its sources, so that one made from other sources is never loaded."""
    digest = blake2b(digest_size=8)
    for file in source_files(folder):
        digest.update(file.name.encode() + b"\0" + file.read_bytes())
    return f"kernel-{digest.hexdigest()}.so"


def find_compiler() -> list[str] | None:
    """Returns the command of a C compiler that works here: $CC, the system's, or else ziglang's."""
    import shlex
    import sys
    import tempfile

    named = shlex.split(os.environ.get("CC", ""))
    commands = [named, ["cc"], ["gcc"], ["clang"], [sys.executable, "-m", "ziglang", "cc"]]
    with tempfile.TemporaryDirectory() as scratch:
        for command in filter(None, commands):
            try:
                # A machine may have a compiler without the C library's headers.
                _compile(command, "#include <stdlib.h>\nint works;\n", Path(scratch, "probe.so"))
            except BuildError:
                continue
            return command
    return None


def compile_kernel(folder: Path, compiler: Sequence[str], into: Path | None = None) -> Path:
    """Compiles the kernel in `folder`, with any $CFLAGS, and removes its outdated libraries."""
    import shlex
    import tempfile

    library = (into or folder) / library_name(folder)
    # As one unit, so that the shared loops inline the game's functions.
    sources = [file.resolve() for file in source_files(folder) if file.suffix == ".c"]
    unit = "".join(f'#include "{source}"\n' for source in sources)
    flags = [f"-I{SHARED_FOLDER}", *shlex.split(os.environ.get("CFLAGS", ""))]
    try:
        with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
            _compile(compiler, unit, Path(scratch, library.name), flags)
            Path(scratch, library.name).replace(library)
        for outdated in set(library.parent.glob("kernel-*.so")) - {library}:
            outdated.unlink()
    except OSError as error:
        raise BuildError(f"cannot write to {library.parent}: {error.strerror}") from error
    return library


def _compile(compiler: Sequence[str], unit: str, library: Path, flags: Sequence[str] = ()) -> None:
    import subprocess

    source = library.with_suffix(".c")
    source.write_text(unit)
    # Left to itself, zig uses all that this processor has, and the wheel would run on no other.
    portable = ["-mcpu=baseline"] if "ziglang" in compiler else []
    command = [*compiler, *_FLAGS, *portable, *flags, str(source), "-o", str(library)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise BuildError(f"{compiler[0]} does not run: {error.strerror}") from error
    if done.returncode:
        said = done.stderr.splitlines()[:_LINES_SHOWN]
        raise BuildError("\n".join([f"{compiler[0]} ended with status {done.returncode}", *said]))
