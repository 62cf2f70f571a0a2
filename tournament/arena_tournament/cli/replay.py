from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.store.reader import Results
from arena_tournament.terminal import printable
from arena_tournament.transcript import transcript


def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    match: Annotated[str, typer.Argument(metavar="MATCH", help="A match's id, or its start.")],
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Show only what this seat knew.")
    ] = None,
    positions: Annotated[
        bool, typer.Option("--positions", help="Show the position before each decision.")
    ] = False,
) -> None:
    """Show a match move by move."""
    with Results(folder) as results:
        stored = results.match(match)
    for line in transcript(stored, seat, positions):
        print(printable(line))
