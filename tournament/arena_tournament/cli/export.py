"""`tournament export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.cli.leaderboard import LadderOption
from arena_tournament.model.errors import InputError
from arena_tournament.model.plan import PlanKind
from arena_tournament.reporting.export import chosen_matches, write_csv, write_jsonl
from arena_tournament.store.reader import Results
from arena_tournament.text.terminal import notify


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    DECISIONS = "decisions"


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    format: Annotated[
        ExportFormat,
        typer.Option(
            help="A match a line, a row a seat, or a decision a line.", case_sensitive=False
        ),
    ] = ExportFormat.JSONL,
    outdated: Annotated[
        bool,
        typer.Option("--outdated", help="Also the matches of earlier versions and conditions."),
    ] = False,
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this bot's matches.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="With --bot: write a results folder for its author, with its log and no key.",
        ),
    ] = None,
    ladder: LadderOption = False,
) -> None:
    """Write the matches that count for the leaderboards to standard output."""
    if out is not None and bot is None:
        raise InputError("--out makes one bot's folder, so it needs --bot; to save a file, use >")
    if out is not None and (outdated or format is not ExportFormat.JSONL):
        raise InputError("--out makes a results folder, which takes no --format or --outdated")
    with Results(folder, untouched=True, ladder=ladder) as results:
        if bot is not None and out is not None:
            from arena_tournament.reporting.extract import extract_bot

            notify(f"Wrote {extract_bot(results, bot, out):,} matches of {bot} to {out}")
            return
        matches = chosen_matches(results, bot, outdated)
        if format is ExportFormat.CSV:
            write_csv(matches, sys.stdout)
        elif format is ExportFormat.DECISIONS:
            from arena_tournament.reporting.decisions import write_decisions

            write_decisions(matches, sys.stdout, bot)
        else:
            write_jsonl(
                matches, sys.stdout, with_versions=outdated or results.plan.kind is PlanKind.LADDER
            )
