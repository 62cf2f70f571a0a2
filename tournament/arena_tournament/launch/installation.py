"""The files that an installed program needs, which a sandbox has to show."""

from pathlib import Path

# Not the whole prefix, which may be ~/.cargo with its credentials, or the folder of the league.
_PARTS_TO_RUN = ("bin", "conf", "lib", "lib64", "libexec", "pyvenv.cfg")
_PARTS_TO_BUILD = ("bin", "boot", "conf", "include", "lib*", "release", "share/cmake*")
#: Files that mark a prefix as holding a toolchain and nothing else: Go's, and conda's.
_WHOLE_TOOLCHAIN_MARKS = ("go.env", "conda-meta")


def installation_of(program: Path, to_build: bool = False) -> list[Path]:
    """Returns the paths of a program's installation. A build is shown more of it than a bot."""
    folder, prefix = program.parent.name, program.parent.parent
    if folder not in ("bin", "shims") or prefix in (Path.home(), Path("/")):
        return [program]
    whole = folder == "shims" or any((prefix / mark).exists() for mark in _WHOLE_TOOLCHAIN_MARKS)
    if to_build and whole and not Path.home().is_relative_to(prefix):
        return [prefix]
    if folder == "shims":
        return [program]
    return parts_of(prefix, _PARTS_TO_BUILD if to_build else _PARTS_TO_RUN)


def parts_of(prefix: Path, patterns: tuple[str, ...] = _PARTS_TO_RUN) -> list[Path]:
    return [path for pattern in patterns for path in prefix.glob(pattern)]
