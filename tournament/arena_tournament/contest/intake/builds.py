"""A submission's build, on the terms that a stranger's must keep."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from time import monotonic

from arena_tournament.building.caps import Caps, Meter
from arena_tournament.building.commands import require_product
from arena_tournament.building.failures import BuildError, LimitError, RegistryError
from arena_tournament.building.running import Setup, Terms, run_step
from arena_tournament.building.sandbox import run_confined
from arena_tournament.building.steps import (
    Step,
    command_step,
    has_command,
    has_nothing_to_install,
    install_step,
    installs,
)
from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.launch.confinement import why_unconfined
from arena_tournament.launch.janitor import MARK_VARIABLE, Janitor
from arena_tournament.model.league import Entry, League

BUILD_SECONDS = 10 * 60
_QUOTED_LINES = 12
#: How pip, npm, Go, Cargo and Maven say that they reached no server.
_NO_CONNECTION = re.compile(
    r"NewConnectionError|ProxyError|ConnectTimeoutError|ECONNREFUSED|EAI_AGAIN|ENOTFOUND|dial tcp"
    r"|Could(n't| not) (resolve host|connect to server|transfer artifact)"
)


def steps_of(entry: Entry) -> list[Step]:
    program, steps = entry.program, []
    assert program
    with _as_rejection():
        if installs(program) and not has_nothing_to_install(entry, program):
            steps.append(install_step(entry, program))
        if has_command(program):
            steps.append(command_step(entry, program))
    return steps


def run_steps(league: League, results: Path, entry: Entry, steps: list[Step], terms: Terms) -> None:
    """Raises `RejectionError`, or `MachineError` if the bot is not to blame."""
    start = monotonic()
    with _as_rejection():
        for step in steps:
            left = replace(terms, time_limit=max(1, round(BUILD_SECONDS + start - monotonic())))
            if why_unconfined(league.settings.sandbox):
                _run_unconfined(step, left, Caps().for_entry(entry, league.settings))
            else:
                run_confined(league, entry, step, left, hidden=[results])
        if entry.program and has_command(entry.program):
            require_product(entry, entry.program)


@contextmanager
def _as_rejection() -> Iterator[None]:
    try:
        yield
    except BuildError as error:
        raise RejectionError("\n".join([error.reason, *error.quoted[-_QUOTED_LINES:]])) from None


def _run_unconfined(step: Step, terms: Terms, caps: Caps) -> None:
    """Keeps the caps, and ends the build with this process. No guard sees its connections."""
    with closing(Janitor()) as janitor:
        env = os.environ | {MARK_VARIABLE: janitor.mark, "TMPDIR": str(janitor.files)}
        meter = Meter(caps, [step.folder, janitor.files])
        try:
            run_step(step, terms, Setup(env=env, meter=meter, janitor=janitor))
        except BuildError as error:
            if not isinstance(error, LimitError) and any(map(_NO_CONNECTION.search, error.quoted)):
                raise RegistryError("its build could not reach a registry", False) from None
            raise
