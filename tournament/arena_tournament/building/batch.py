"""Builds several bots, going on past those that fail."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum

from arena_tournament.building.commands import run_build
from arena_tournament.building.sandbox import build_confined
from arena_tournament.building.state import unchanged_since_build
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
    sandboxed = any(e.program and e.program.build for e in league.entries) and _can_confine(league)
    limit = time_limit or LEAGUE_TIME_LIMIT

    def build(entry: Entry, program: Program) -> Outcome:
        if not force and unchanged_since_build(program):
            return Outcome.UNCHANGED
        if sandboxed:
            build_confined(league, entry, program, limit, quiet=True)
        else:
            run_build(entry, program, time_limit=limit, quiet=True)
        return Outcome.BUILT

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
            program = entry.program
            outcome = build(entry, program) if program and program.build else Outcome.NOTHING
        except MachineError:
            raise
        except ArenaError as error:
            notify(f"error: {error}")
            outcome = Outcome.FAILED
        yield entry, outcome
