"""Whether bots and their builds are confined, given the league's setting and this machine."""

from functools import cache

from arena_tournament.launch.sandbox import missing_cap, sandbox_problem
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Sandbox
from arena_tournament.text.terminal import notify

SWITCHED_OFF = "the league says `sandbox: none`"


def why_unconfined(sandbox: Sandbox) -> str | None:
    """Says why bots will run without the sandbox here, if they will. Raises if it is required.

    If they will run in one that lacks a cap, it warns of that.
    """
    problem = SWITCHED_OFF if sandbox == "none" else sandbox_problem()
    if problem and sandbox == "required":
        raise ArenaError(f"the league says `sandbox: required`, but {problem}")
    if not problem:
        warn_of_missing_cap(missing_cap())
    return problem


@cache
def warn_of_missing_cap(cap: str | None) -> None:
    """Warns once of what `missing_cap` said, here or on a worker."""
    if cap:
        notify(f"warning: the sandbox confines bots and builds, but {cap}.")


def worth_a_warning(unconfined: str | None) -> bool:
    """Says whether bots run unconfined although nobody asked for that."""
    return unconfined not in (None, SWITCHED_OFF)


def for_author(sandbox: Sandbox) -> Sandbox:
    """Softens a contest's `required`, which must not stop an author whose laptop has no sandbox."""
    return "auto" if sandbox == "required" else sandbox
