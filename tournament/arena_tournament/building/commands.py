"""Builds a bot, and notes what came of it."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress

from arena_tournament.building import state
from arena_tournament.building.failures import BuildError, RegistryError
from arena_tournament.building.requirements import (
    REQUIREMENTS_FILE,
    not_installed_here,
    read_requirements,
)
from arena_tournament.building.running import Setup, Terms, run_step
from arena_tournament.building.steps import (
    RunStep,
    command_step,
    has_command,
    has_nothing_to_install,
    install_step,
    installs,
)
from arena_tournament.launch.snapshot_files import SnapshotError, list_files
from arena_tournament.launch.surroundings import SandboxReport
from arena_tournament.model.errors import InputError
from arena_tournament.model.folder import PACKAGES_FOLDER
from arena_tournament.model.league import Entry, Program
from arena_tournament.text.terminal import notify


def build_bot(entry: Entry) -> str | None:
    """Builds a bot of the user's own, as `build_to_play` does."""
    program = entry.program
    return build_to_play(entry, program, lambda step: run_step(step, Terms())) if program else None


def build_to_play(entry: Entry, program: Program, run: RunStep) -> str | None:
    """Builds what has changed, and returns why its requirements are not installed, if so.

    That is only a warning: the bot may well run on what its interpreter has.
    """
    installed, failure = False, None
    try:
        installed = install_requirements(entry, program, run)
    except (BuildError, RegistryError) as error:
        failure = error.reason if isinstance(error, BuildError) else str(error)
        notify(f"warning: {entry.name} goes on without its requirements: {failure}")
    run_command(entry, program, run, force=installed)
    return failure


def install_requirements(entry: Entry, program: Program, run: RunStep, force: bool = False) -> bool:
    """Installs its requirements.txt, and returns whether that was needed."""
    packages = program.folder / PACKAGES_FOLDER
    if not installs(program):
        remove_unwanted_packages(program)
        return False
    if not force and state.install_is_current(entry, program):
        return False
    if has_nothing_to_install(entry, program):
        shutil.rmtree(packages, ignore_errors=True)
    else:
        run(install_step(entry, program))
    try:
        if packages.exists():
            list_files(program.folder.resolve(), program.include)
    except SnapshotError as error:
        shutil.rmtree(packages, ignore_errors=True)
        reason = f"with what its {REQUIREMENTS_FILE} installs, {str(error).partition(';')[0]}"
        raise BuildError(entry.name, reason) from None
    state.remember_install(entry, program)
    return True


def remove_unwanted_packages(program: Program) -> None:
    """Removes what we installed for a requirements.txt that the bot no longer has."""
    if state.forget_install(program):
        shutil.rmtree(program.folder / PACKAGES_FOLDER, ignore_errors=True)


def run_command(entry: Entry, program: Program, run: RunStep, force: bool = False) -> bool:
    """Runs its `build` command, and returns whether that was needed."""
    if not has_command(program) or (not force and state.unchanged_since_build(program)):
        return False
    sources = state.source_digests(program)
    try:
        run(command_step(entry, program))
        require_product(entry, program)
    except BuildError:
        state.remember_failure(program)
        raise
    state.remember_build(program, sources)
    return True


def require_product(entry: Entry, program: Program) -> None:
    if missing := state.missing_product(program):
        reason = f"its build command succeeded, but did not make {missing}, which bot.yaml names"
        raise BuildError(entry.name, reason)


def build_with(entry: Entry, program: Program, run: RunStep, force: bool) -> bool:
    """Takes both steps, and returns whether either was needed."""
    installed = install_requirements(entry, program, run, force)
    return run_command(entry, program, run, force or installed) or installed


def run_build(
    entry: Entry,
    program: Program,
    *,
    wrapper: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    report: SandboxReport | None = None,
    time_limit: float | None = None,
    quiet: bool = False,
) -> None:
    """Builds a bot, with each command after `wrapper`. If `quiet`, only a failure shows output."""
    terms, setup = Terms(time_limit, quiet), Setup(wrapper, env, bool(wrapper), report)
    build_with(entry, program, lambda step: run_step(step, terms, setup), force=True)


def stale_build(entry: Entry) -> str | None:
    """A warning if the bot has not been built, or a source is newer than the build."""
    program = entry.program
    if program and installs(program) and _lacks_requirements(entry, program):
        return f"{entry.name}'s {REQUIREMENTS_FILE} is not installed: run `tournament build`"
    if not program or not has_command(program):
        return None
    if missing := state.missing_product(program):
        return f"{entry.name} has not been built ({missing} is missing): run `tournament build`"
    if source := state.newer_source(program):
        return f"{entry.name}'s {source} is newer than its build: run `tournament build`"
    return None


def _lacks_requirements(entry: Entry, program: Program) -> bool:
    if state.was_installed(program):
        return not state.install_is_current(entry, program)
    if not entry.grants.python and not (program.folder / PACKAGES_FOLDER).exists():
        with suppress(InputError):
            return bool(not_installed_here(read_requirements(program.folder)))
    return False
