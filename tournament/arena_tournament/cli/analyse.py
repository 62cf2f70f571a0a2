"""`tournament analyse`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.cli.compare import Format
from arena_tournament.cli.leaderboard import LadderOption


def analyse(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    bot: Annotated[str, typer.Option(metavar="NAME", help="The bot whose moves to judge.")],
    matches: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most matches to analyse on each board.")
    ] = 100,
    board: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this board.  [default: all its boards]")
    ] = None,
    worst: Annotated[
        int, typer.Option(min=0, metavar="N", help="List so many of the costliest moves.")
    ] = 20,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use N cores.  [default: all]")
    ] = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print the result.")
    ] = Format.TEXT,
    ladder: LadderOption = False,
) -> None:
    """Estimate the chance of winning that each of a bot's moves gave up, and list the worst."""
    from arena_tournament.reporting.analysis.bot import analyse_bot
    from arena_tournament.reporting.analysis.formats import as_json, as_text
    from arena_tournament.reporting.analysis.progress import analysis_progress

    with analysis_progress("matches") as on_progress:
        analysis = analyse_bot(folder, bot, matches, board, workers, on_progress, ladder)
    if format == Format.JSON:
        print(json.dumps(as_json(analysis, worst)))
    else:
        print(as_text(analysis, worst, folder))
