"""A host for an author's own bot: without Ray, and confined as in a league where it can be."""

from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.confinement import for_author
from arena_tournament.model.league import Sandbox


def authors_host(sandbox: Sandbox) -> Host:
    return Host(HostSettings(for_author(sandbox)))
