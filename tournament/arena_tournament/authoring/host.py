"""A host for an author's own bot: without Ray, and confined as in a league where it can be."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.model.league import Entry, Sandbox


def authors_host(sandbox: Sandbox) -> Host:
    """A contest's `required` must not stop an author whose laptop has no sandbox."""
    return Host(HostSettings("none" if sandbox == "none" else "auto"))


def install(host: Host, entry: Entry, exclude: Sequence[Path] = ()) -> Path | None:
    """Gives the host a snapshot of the bot's files, and returns the path that names its version."""
    if entry.program is None:
        return None
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        archive = take_snapshot(entry.program, Path(folder), exclude)
        host.add_snapshot(archive)
    return archive
