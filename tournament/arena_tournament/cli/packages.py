"""`tournament packages`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import notify


def packages(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A contest's results folder.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new or empty folder.")],
) -> None:
    """Write a folder for each team: a page of its results, its matches, logs and submissions."""
    from arena_tournament.web.package import write_packages

    notify(f"Wrote {counted(write_packages(folder, out), 'package')} to {out}")
