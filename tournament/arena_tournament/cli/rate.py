"""`tournament rate`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.cli.leaderboard import CrossTableOption, Format, FormatOption
from arena_tournament.model.errors import InputError


def rate(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="RESULTS",
            help="PGN, or CSV or JSON with a row for each game or for each player of each match. "
            "It may be compressed. - reads standard input.",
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
    columns: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADING,...",
            help="For headings that are not recognised. The roles are match, player and one of "
            "rank, score and result; or player1, player2 and one of result, winner and "
            "score1 with score2; or winner and loser. Any may have deal and board.",
        ),
    ] = None,
) -> None:
    """Rate the players of any results file."""
    from arena_tournament.reporting.leaderboard_file import rate_file
    from arena_tournament.reporting.leaderboard_formats import print_leaderboard

    held = None if anchor is None else _parse_anchor(anchor)
    named = _parse_columns(",".join(columns)) if columns else None
    print_leaderboard(rate_file(file, prior, held, encoding, named), format, cross_table)


def _parse_columns(text: str) -> dict[str, str]:
    named = {}
    # A heading may hold a comma, so only one before the next role separates.
    for item in re.split(r",(?=\s*\w+\s*=)", text.strip(", ")):
        role, equals, heading = (part.strip() for part in item.partition("="))
        if not equals:
            raise InputError(f"--columns takes pairs such as match=Track,rank=Pos, not {text!r}")
        if role.lower() in named:
            raise InputError(f"--columns names the {role} twice")
        named[role.lower()] = heading
    return named


def _parse_anchor(text: str) -> tuple[str, float]:
    name, _, elo = text.rpartition("=")
    try:
        if name.strip():
            return name.strip(), float(elo)
    except ValueError:
        pass
    raise InputError(f"--anchor takes a name and a rating, such as random=1000, not {text!r}")
