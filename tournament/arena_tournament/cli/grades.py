"""`tournament grades`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.text.spreadsheet import write_rows
from arena_tournament.text.terminal import notify


def grades(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A contest's results folder.")],
    ladder: Annotated[
        bool, typer.Option("--ladder", help="Grade by the ladder, even after the final.")
    ] = False,
) -> None:
    """Print a row of CSV for each team: its roster's columns, place, Elo, version and scores."""
    from arena_tournament.contest.grades import read_grades

    found = read_grades(folder, ladder)
    write_rows(sys.stdout, found.rows())
    notify(found.source)
