"""The files that an installed program needs, which a sandbox has to show."""

from pathlib import Path

# Not the whole prefix, which may be ~/.cargo with its credentials, or the folder of the league.
_PARTS_TO_RUN = ("bin", "conf", "lib", "lib64", "libexec", "pyvenv.cfg")
#: Conda keeps packages' data, such as time zones and certificates, beside the libraries.
_CONDA_PARTS_TO_RUN = (*_PARTS_TO_RUN, "share", "ssl/cacert.pem", "ssl/cert.pem")
_PARTS_TO_BUILD = ("bin", "boot", "conf", "include", "lib*", "release", "share/cmake*")
#: Files that mark a prefix as holding a toolchain and nothing else: Go's, and conda's.
_WHOLE_TOOLCHAIN_MARKS = ("go.env", "conda-meta")


def installation_of(program: Path, to_build: bool = False) -> list[Path]:
    """Returns the paths of a program's installation. A build is shown more of it than a bot."""
    folder, prefix = program.parent.name, program.parent.parent
    # A build has the network, so it is kept even from prefixes that lie above the home folder.
    near_home = Path.home().is_relative_to(prefix) if to_build else Path.home() == prefix
    if near_home or folder not in (("bin", "shims") if to_build else ("bin",)):
        return [program]
    if not to_build:
        return parts_to_run(prefix)
    if folder == "shims" or any((prefix / mark).exists() for mark in _WHOLE_TOOLCHAIN_MARKS):
        return [prefix]
    return parts_of(prefix, _PARTS_TO_BUILD)


def parts_to_run(prefix: Path) -> list[Path]:
    is_conda = (prefix / "conda-meta").exists()
    return parts_of(prefix, _CONDA_PARTS_TO_RUN if is_conda else _PARTS_TO_RUN)


def parts_of(prefix: Path, patterns: tuple[str, ...] = _PARTS_TO_RUN) -> list[Path]:
    return [path for pattern in patterns for path in prefix.glob(pattern)]
