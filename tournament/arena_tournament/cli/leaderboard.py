"""`tournament leaderboard`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament import read_leaderboard


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


FormatOption = Annotated[Format, typer.Option(case_sensitive=False, help="How to print it.")]
CrossTableOption = Annotated[
    bool | None,
    typer.Option(
        "--cross-table/--no-cross-table",
        show_default=False,
        help="Show each bot's score against each other. By default, for 3 to 12 bots.",
    ),
]
LadderOption = Annotated[
    bool, typer.Option("--ladder", help="Read a contest's ladder, even after its final.")
]


def leaderboard(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    format: FormatOption = Format.TABLE,
    cross_table: CrossTableOption = None,
    ladder: LadderOption = False,
) -> None:
    """Show a league's ratings, during its run or after."""
    from arena_tournament.reporting.leaderboard_formats import print_leaderboard

    print_leaderboard(read_leaderboard(folder, ladder=ladder), format, cross_table)
