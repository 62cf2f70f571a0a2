"""`tournament report`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.text.terminal import notify, printable


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="A new or empty folder, or an earlier report.")
    ],
    replays: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most replays of each board.")
    ] = 60,
    logs: Annotated[bool, typer.Option("--logs", help="Include the bots' logs.")] = False,
    analyse: Annotated[
        bool, typer.Option("--analyse", help="Analyse the replays that the cache lacks.")
    ] = False,
) -> None:
    """Write a league's pages as static files, which open from disk or any web host."""
    from arena_tournament.web.report import write_report

    review = write_report(folder, out, replays, logs, analyse)
    if review.state != "complete" and not any(board.plan.ladder for board in review.boards):
        notify("The league is unfinished, and the report says so.")
    print(printable(str(out / "index.html")))
