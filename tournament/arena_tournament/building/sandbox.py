"""What a stranger's build sees: its own folder, the toolchains, the network and an empty home."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from arena_server.player import CannotStartError
from arena_tournament.building.commands import run_build
from arena_tournament.building.state import list_files
from arena_tournament.building.toolchains import toolchain_paths
from arena_tournament.launch.lending import Refusals
from arena_tournament.launch.runtime import interpreter, sdk_packages
from arena_tournament.launch.sandbox import bubblewrap
from arena_tournament.launch.surroundings import SandboxReport
from arena_tournament.launch.temporary import temporary_folder
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.model.league import Entry, League, Program

_HOME = "/run/home"
_SCRATCH_BYTES = 2 * 2**30
_SYSTEM_SETTINGS = ("/etc/maven", "/etc/npmrc", "/etc/pip.conf", "/etc/gai.conf", "/etc/pki/java")
#: Variables that name a file or folder, which is shown too.
_PATH_VARIABLES = re.compile(
    "SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE|(GIT_SSL|CARGO_HTTP)_CAINFO"
    "|PIP_(CERT|FIND_LINKS)|JAVA_HOME|GOROOT|RUSTUP_HOME"
)
_PLAIN_VARIABLES = re.compile(
    "(?i)PATH|(HTTPS?|ALL|NO)_PROXY|GO(NO)?(PROXY|SUMDB)|GO(FLAGS|TOOLCHAIN)|NPM_CONFIG_REGISTRY"
    "|PIP_(EXTRA_)?INDEX_URL|RUSTUP_(TOOLCHAIN|AUTO_INSTALL)|CMAKE_PREFIX_PATH"
)
#: The files in a home folder that say where packages come from.
_REGISTRY_SETTINGS = (
    ".cargo/config.toml",
    ".config/go/env",
    ".config/pip/pip.conf",
    ".m2/settings.xml",
    ".npmrc",
)
#: What is cut from them: credentials, and the places of the organiser's own caches.
_PRIVATE_SETTINGS = re.compile(
    r"(?im)^[^=\n<]*(auth|token|password|key|cache|gopath|prefix|target-dir)[^=\n]*=.*$"
    r"|(?s:<(servers|localRepository|password|[\w.-]*(?:passphrase|token))>.*?</\2>)"
)


class Confinement(NamedTuple):
    #: The start of the command.
    wrapper: list[str]
    env: dict[str, str]


def build_confined(
    league: League, entry: Entry, program: Program, time_limit: float | None, quiet: bool = False
) -> None:
    """Runs a bot's build in a sandbox that hides the league and its other entries."""
    with temporary_folder() as scratch, confined(league, entry, program) as (wrapper, env):
        report = SandboxReport(scratch)
        with report.file:
            wrapper[1:1] = report.options
            run_build(
                entry,
                program,
                wrapper=wrapper,
                env=env,
                report=report,
                time_limit=time_limit,
                quiet=quiet,
            )


@contextmanager
def confined(league: League, entry: Entry, program: Program) -> Iterator[Confinement]:
    """Sets up the sandbox of one build.

    The home, and so every cache, lasts for one build: no entry can leave anything to another.
    """
    try:
        python = interpreter(entry.grants.python)
    except CannotStartError as error:
        raise ArenaError(f"{entry.name} was not built: {error}") from error
    env = _environment()
    env["PATH"] = os.pathsep.join((os.path.dirname(python.executable), env.get("PATH", os.defpath)))
    named = [value for name, value in env.items() if _PATH_VARIABLES.fullmatch(name)]
    settings = [Path(p) for p in (*_SYSTEM_SETTINGS, *named, *entry.grants.mounts)]
    readable = [*settings, *python.readable, *sdk_packages(), *toolchain_paths(program.build)]
    readable = [path for path in readable if path.is_absolute() and path.exists()]
    folder = program.folder.resolve()
    secrets = _secrets(league, folder)

    with temporary_folder("arena-build-") as scratch:
        home, passwd = scratch / "home", scratch / "passwd"
        _furnish(home)
        # The JVM asks this file, and not HOME, where Maven's repository goes.
        passwd.write_text(f"nobody:x:65534:65534::{_HOME}:/bin/sh\n")
        options = ["--bind", str(home), _HOME, "--ro-bind", str(passwd), "/etc/passwd"]
        options += ["--bind", str(folder), str(folder), "--chdir", str(folder)]
        for path in sorted(secrets):
            within = path.is_relative_to(folder)
            if within and not any(p in secrets and p.is_relative_to(folder) for p in path.parents):
                cover = ["--tmpfs"] if path.is_dir() else ["--ro-bind", os.devnull]
                options += [*cover, str(path)]
        # Otherwise a build could copy a built-in bot into its own folder.
        lends = league.settings.lend_builtins
        wrapper = bubblewrap(
            readable=readable,
            hidden=[path for path in secrets if not path.is_relative_to(folder)],
            scratch_bytes=_SCRATCH_BYTES,
            network=True,
            extra=options,
            replaced=None if lends else Refusals(scratch).replacements(readable),
        )
        yield Confinement(wrapper, env)


def _environment() -> dict[str, str]:
    """Makes a build's environment from an allow-list, because the organiser's may hold secrets."""
    env = {"HOME": _HOME, "LANG": "C.UTF-8", "RUSTUP_HOME": str(Path.home() / ".rustup")}
    for name, value in os.environ.items():
        if _PLAIN_VARIABLES.fullmatch(name) or _PATH_VARIABLES.fullmatch(name):
            env[name] = value
    return env


def _furnish(home: Path) -> None:
    home.mkdir()
    for name in _REGISTRY_SETTINGS:
        if (source := Path.home() / name).is_file():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            text = source.read_text(errors="surrogateescape")
            (home / name).write_text(_PRIVATE_SETTINGS.sub("", text), errors="surrogateescape")


def _secrets(league: League, folder: Path) -> set[Path]:
    """What must not be seen even if it lies within a toolchain, or within the bot's own folder."""
    paths = {folder / path.parent for path in list_files(folder) if path.name == RESULTS_FILE}
    if league.path:
        paths |= {league.path, league.path.parent}
    for other in league.entries:
        if other.program:
            paths.add(other.program.folder)
            if not other.program.build and other.program.folder.resolve() == folder:
                # A bot of one file, which lies among this bot's own.
                paths.add(folder / other.program.command[-1])
    return {path.resolve() for path in paths if path.exists()} - {folder}
