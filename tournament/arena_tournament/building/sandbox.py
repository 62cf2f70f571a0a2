"""What a stranger's build sees: its own folder, the toolchains, the guard and an empty home."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from arena_tournament.building.caps import Caps, Meter
from arena_tournament.building.commands import build_with
from arena_tournament.building.failures import BuildError, LimitError
from arena_tournament.building.guard import Guard
from arena_tournament.building.registries import read_registries
from arena_tournament.building.running import Setup, Terms, run_step
from arena_tournament.building.settings import HOME, environment, furnish, settings_paths
from arena_tournament.building.state import list_files
from arena_tournament.building.steps import Step, python_of
from arena_tournament.building.toolchains import toolchain_paths
from arena_tournament.launch import linux
from arena_tournament.launch.janitor import Janitor
from arena_tournament.launch.lending import Refusals
from arena_tournament.launch.machine import machine_failures
from arena_tournament.launch.runtime import paths_to_show, sdk_packages
from arena_tournament.launch.sandbox import bubblewrap
from arena_tournament.launch.surroundings import SandboxReport
from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.model.league import Entry, League, Program

_SCRATCH_BYTES = 2 * 2**30
_RELAY, _SOCKETS = Path(__file__).with_name("relay_process.py"), "/run/guard"


class Confinement(NamedTuple):
    #: The start of the command.
    wrapper: list[str]
    env: dict[str, str]


class _Sandbox(NamedTuple):
    confinement: Confinement
    janitor: Janitor
    #: None for an entry that is granted the network.
    guard: Guard | None


def build_confined(
    league: League, entry: Entry, program: Program, time_limit: float | None, quiet: bool = False
) -> None:
    """Runs a bot's build in a sandbox that hides the league and its other entries."""
    terms = Terms(time_limit, quiet)
    build_with(entry, program, lambda step: run_confined(league, entry, step, terms), force=True)


def run_confined(
    league: League,
    entry: Entry,
    step: Step,
    terms: Terms,
    caps: Caps | None = None,
    hidden: Sequence[Path] = (),
) -> None:
    """Runs one step of a build in a sandbox of its own, under caps. It also hides `hidden`."""
    caps = caps or Caps().for_entry(entry, league.settings)
    readable = [*step.readable, *toolchain_paths(step.needs)]
    with (
        _sandbox(league, entry, step.folder, readable, hidden) as ((wrapper, env), janitor, guard),
        tempfile.TemporaryFile(dir=janitor.folder) as filter_file,
    ):
        report = SandboxReport(janitor.folder)
        wrapper[1:1] = report.options
        passed = []
        if terms.cores and (program := linux.escape_filter()):
            os.pwrite(filter_file.fileno(), program, 0)
            wrapper[1:1] = ["--seccomp", str(filter_file.fileno())]
            passed.append(filter_file.fileno())
        meter = Meter(caps, [step.folder, janitor.files])
        wrapper += caps.kernel_limits()
        try:
            with report.file:
                run_step(step, terms, Setup(wrapper, env, True, report, passed, meter, janitor))
        except BuildError as error:
            if guard is None:
                raise
            if not isinstance(error, LimitError) and (outage := guard.routes.outage()):
                outage.quoted = error.quoted
                raise outage from None
            raise _with_refusals(error, step, terms, guard) from None


@contextmanager
def confined(league: League, entry: Entry, program: Program) -> Iterator[Confinement]:
    """Sets up the sandbox of one build, for a caller that runs the command itself."""
    with _sandbox(league, entry, program.folder, [*toolchain_paths(program.build)]) as sandbox:
        yield sandbox.confinement


def _with_refusals(error: BuildError, step: Step, terms: Terms, guard: Guard) -> BuildError:
    remarks = [f"[arena] {refusal}" for refusal in guard.refusals.copy().values()]
    for remark in remarks:
        terms.log(remark)
    return type(error)(step.bot, error.reason, [*error.quoted, *remarks])


@contextmanager
def _sandbox(
    league: League, entry: Entry, folder: Path, needed: Sequence[Path], hidden: Sequence[Path] = ()
) -> Iterator[_Sandbox]:
    """The home, and so every cache, lasts for one step: no entry can leave anything to another."""
    python, folder = python_of(entry), folder.resolve()
    secrets = _secrets(league, folder) | {path.resolve() for path in hidden}
    with closing(Janitor()) as janitor, machine_failures(janitor.files), ExitStack() as held:
        scratch, guard, relay = janitor.files, None, []
        options = ["--bind", str(scratch / "home"), HOME]
        # The JVM asks this file, and not HOME, where Maven's repository goes.
        files = {"passwd": f"nobody:x:65534:65534::{HOME}:/bin/sh\n"}
        if not entry.grants.network:
            (sockets := janitor.folder / "guard").mkdir()
            guard = held.enter_context(Guard(sockets, read_registries()))
            options += ["--ro-bind", str(sockets), _SOCKETS]
            relay = [python.executable, "-I", "-S", str(_RELAY), _SOCKETS]
            files["hosts"] = "127.0.0.1 localhost arena\n"
        for name, text in files.items():
            (scratch / name).write_text(text)
            options += ["--ro-bind", str(scratch / name), f"/etc/{name}"]
        options += ["--bind", str(folder), str(folder), "--chdir", str(folder)]
        for path in sorted(secrets):
            within = path.is_relative_to(folder)
            if within and not any(p in secrets and p.is_relative_to(folder) for p in path.parents):
                empty = ["--tmpfs", str(path), "--remount-ro"]
                options += [*(empty if path.is_dir() else ["--ro-bind", os.devnull]), str(path)]

        furnish(scratch / "home", guard.port if guard else None)
        env = environment(guard.port if guard else None)
        search_path = os.path.dirname(python.executable), env.get("PATH", os.defpath)
        env["PATH"] = os.pathsep.join(search_path)
        readable = [*settings_paths(env), *map(Path, entry.grants.mounts), *needed, _RELAY]
        readable += [*paths_to_show(python, tuple(sorted(secrets))), *sdk_packages()]
        readable = [path for path in readable if path.is_absolute() and path.exists()]
        # Otherwise a build could copy a built-in bot into its own folder.
        lends = league.settings.lend_builtins
        wrapper = bubblewrap(
            readable=readable,
            hidden=[path for path in secrets if not path.is_relative_to(folder)],
            scratch_bytes=_SCRATCH_BYTES,
            network=guard is None,
            extra=options,
            replaced=None if lends else Refusals(scratch).replacements(readable),
        )
        yield _Sandbox(Confinement([*wrapper, *relay], env), janitor, guard)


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
