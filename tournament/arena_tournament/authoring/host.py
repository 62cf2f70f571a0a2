"""A host for an author's own bot: without Ray, and confined as in a league where it can be."""

from pathlib import Path

from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.confinement import for_author
from arena_tournament.model.league import Sandbox


def authors_host(sandbox: Sandbox, league: Path | None = None) -> Host:
    return Host(HostSettings(for_author(sandbox), hidden_by(league)))


def hidden_by(league: Path | None) -> tuple[Path, ...]:
    """Returns the folders that a league's bots do not see, even within a mount."""
    return () if league is None else (league.resolve().parent,)
