"""`tournament import`."""

import json
from enum import StrEnum
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from arena_tournament.cli.teams import LeagueFile, Out
from arena_tournament.model.contest import Status
from arena_tournament.model.folder import default_folder
from arena_tournament.text.terminal import notify, printable

if TYPE_CHECKING:
    from arena_tournament.contest.importing import Imported


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


def import_(
    league_file: LeagueFile,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Zips, tar.gz files, folders or .py files, or a learning platform's download.",
        ),
    ],
    team: Annotated[
        str | None, typer.Option(metavar="NAME", help="Their team.  [default: by each file's name]")
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Judge anew the files that were rejected before.")
    ] = False,
    out: Out = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print the verdicts.")
    ] = Format.TABLE,
) -> None:
    """Unpack, build and try teams' submissions, and accept or reject each."""
    from arena_tournament.contest.importing import import_files
    from arena_tournament.contest.roster import open_contest
    from arena_tournament.contest.same_files import same_files
    from arena_tournament.league.league_file import read_league

    league = read_league(league_file)
    contest = open_contest(league, out or default_folder(league_file))
    try:
        results = import_files(league, contest, files, team, again)
    except KeyboardInterrupt:
        notify("Interrupted. Run the same command again to continue.")
        raise
    groups = [[team.name for team in group] for group in same_files(contest)]
    groups = [group for group in groups if any(one.team in group for one in results)]
    if format is Format.JSON:
        rows = [one._asdict() for one in results]
        print(json.dumps({"submissions": rows, "same_files": groups}, indent=2))
    else:
        for line in (*map(_described, results), _total(results)):
            print(printable(line))
        for group in groups:
            print(printable(f"The same files were handed in by {', '.join(group)}."))
    if any(one.status is not Status.ACCEPTED for one in results):
        raise typer.Exit(1)


def _described(one: "Imported") -> str:
    verdict = f"accepted as version {one.version}" if one.version else one.status
    earlier = " (imported before)" if one.id and not one.new else ""
    details = [*one.reason.splitlines(), *(one.assumed if not earlier else ())]
    instead = f"; version {one.playing} plays" if one.playing not in (None, one.version) else ""
    heading = f"{one.team or 'no team'}: {one.file} is {verdict}{earlier}{instead}"
    return "\n".join([heading, *(indent(line, "    ") for line in details)])


def _total(results: list["Imported"]) -> str:
    counts = {status: sum(one.status is status for one in results) for status in Status}
    return ", ".join(f"{n} {status}" for status, n in counts.items() if n) or "Nothing to import."
