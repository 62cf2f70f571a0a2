"""Builds several bots, going on past those that fail."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum

from arena_tournament.building.commands import build_with, remove_unwanted_packages, run_build
from arena_tournament.building.failures import BuildError, RegistryError
from arena_tournament.building.running import Terms, run_step
from arena_tournament.building.sandbox import run_confined
from arena_tournament.building.steps import Step, needs_building
from arena_tournament.launch.confinement import why_unconfined, worth_a_warning
from arena_tournament.launch.machine import MachineError
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Entry, League, Program
from arena_tournament.text.terminal import notify

LEAGUE_TIME_LIMIT = 15 * 60.0


class Outcome(StrEnum):
    BUILT = "built"
    UNCHANGED = "up to date"
    NOTHING = "nothing to build"
    WITHDRAWN = "withdrawn"
    FAILED = "failed"


def build_own(
    entries: Iterable[Entry], time_limit: float | None = None
) -> Iterator[tuple[Entry, Outcome]]:
    """Builds the user's own bots.

    It always runs the commands, since an unconfined build may read files beyond its folder.
    """

    def build(entry: Entry, program: Program) -> Outcome:
        run_build(entry, program, time_limit=time_limit)
        return Outcome.BUILT

    return _each(entries, build)


def build_league(
    league: League, time_limit: float | None = None, force: bool = False
) -> Iterator[tuple[Entry, Outcome]]:
    """Confines each build, as far as the league's `sandbox` setting asks."""
    programs = [entry.program for entry in league.entries if entry.program]
    sandboxed = any(map(needs_building, programs)) and _can_confine(league)
    terms = Terms(time_limit or LEAGUE_TIME_LIMIT, quiet=True)

    def build(entry: Entry, program: Program) -> Outcome:
        def run(step: Step) -> None:
            if sandboxed:
                run_confined(league, entry, step, terms)
            else:
                run_step(step, terms)

        return Outcome.BUILT if build_with(entry, program, run, force) else Outcome.UNCHANGED

    return _each(league.entries, build)


def _can_confine(league: League) -> bool:
    try:
        problem = why_unconfined(league.settings.sandbox)
    except ArenaError as error:
        raise ArenaError(f"nothing was built: {error}") from None
    if worth_a_warning(problem):
        notify(f"warning: the builds are not confined, and can read all your files: {problem}")
    return not problem


def _each(
    entries: Iterable[Entry], build: Callable[[Entry, Program], Outcome]
) -> Iterator[tuple[Entry, Outcome]]:
    for entry in entries:
        if entry.benched:
            yield entry, Outcome.WITHDRAWN
            continue
        try:
            if entry.defect:
                raise ArenaError(f"{entry.name} was not built: {entry.defect}")
            outcome = Outcome.NOTHING
            if entry.program and needs_building(entry.program):
                outcome = build(entry, entry.program)
            elif entry.program:
                remove_unwanted_packages(entry.program)
        except RegistryError as error:
            notify(f"error: {BuildError(entry.name, str(error), error.quoted)}")
            outcome = Outcome.FAILED
        except MachineError:
            raise
        except ArenaError as error:
            notify(f"error: {error}")
            outcome = Outcome.FAILED
        yield entry, outcome
