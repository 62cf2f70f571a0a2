"""`tournament rate`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.cli.leaderboard import CrossTableOption, Format, FormatOption
from arena_tournament.model.errors import InputError


def rate(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="RESULTS.csv",
            help="A row for each player of each match, with the columns match, player and rank, "
            "and optionally deal and board. - reads standard input.",
        ),
    ],
    prior: Annotated[
        float, typer.Option(metavar="X", help="Virtual draws for each player. 0: none.")
    ] = 1.0,
    anchor: Annotated[
        str | None, typer.Option(metavar="NAME=ELO", help="Hold one player at this rating.")
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For a file that is neither Unicode nor Windows-1252."),
    ] = None,
    format: FormatOption = Format.TABLE,
    cross_table: CrossTableOption = None,
) -> None:
    """Rate the players of any results file."""
    from arena_tournament.reporting.leaderboard_file import rate_file
    from arena_tournament.reporting.leaderboard_formats import print_leaderboard

    held = None if anchor is None else _parse_anchor(anchor)
    print_leaderboard(rate_file(file, prior, held, encoding), format, cross_table)


def _parse_anchor(text: str) -> tuple[str, float]:
    name, _, elo = text.rpartition("=")
    try:
        if name.strip():
            return name.strip(), float(elo)
    except ValueError:
        pass
    raise InputError(f"--anchor takes a name and a rating, such as random=1000, not {text!r}")
