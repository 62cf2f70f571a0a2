import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.export import write_csv, write_jsonl
from arena_tournament.store.reader import Results


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    format: Annotated[
        ExportFormat, typer.Option(help="A match a line, or a row a seat.", case_sensitive=False)
    ] = ExportFormat.JSONL,
    outdated: Annotated[
        bool,
        typer.Option("--outdated", help="Also the matches of earlier versions and conditions."),
    ] = False,
) -> None:
    """Write the matches that count for the leaderboards to standard output."""
    with Results(folder) as results:
        matches = results.matches(outdated=outdated)
        if format is ExportFormat.CSV:
            write_csv(matches, sys.stdout)
        else:
            write_jsonl(matches, sys.stdout, with_versions=outdated)
