"""`tournament teams`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena_tournament.model.folder import default_folder
from arena_tournament.text.columns import in_columns
from arena_tournament.text.spreadsheet import write_rows
from arena_tournament.text.terminal import notify

if TYPE_CHECKING:
    from arena_tournament.contest.teams import Organiser

teams = typer.Typer(help="List, invite, rename, withdraw and restore a contest's teams.")

LeagueFile = Annotated[Path, typer.Argument(metavar="LEAGUE", help="The league file.")]
TeamName = Annotated[str, typer.Argument(metavar="TEAM", help="The team's name.")]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The results folder.  [default: results/<file's stem>]"),
]


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def _organiser(league_file: Path, out: Path | None) -> "Organiser":
    from arena_tournament.contest.teams import Organiser

    return Organiser(league_file, out or default_folder(league_file))


@teams.command("list")
def list_(
    league_file: LeagueFile,
    out: Out = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print it.")
    ] = Format.TABLE,
) -> None:
    """Show each team's submissions, the version that plays, and who has the same files."""
    from arena_tournament.contest.team_list import ListedTeam, list_teams

    listed = list_teams(_organiser(league_file, out).contest)
    rows = [ListedTeam._fields, *(team.cells() for team in listed)]
    if format is Format.JSON:
        print(json.dumps({"teams": [team._asdict() for team in listed]}))
    elif format is Format.CSV:
        write_rows(sys.stdout, rows)
    else:
        print(*in_columns(rows), sep="\n")


@teams.command()
def invite(
    league_file: LeagueFile,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TEAM]...", help="Teams to give a new token.  [default: all that have none]"
        ),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="The site's address.  [default: the ladder's last]"),
    ] = None,
    out: Out = None,
) -> None:
    """Print teams' new tokens and sign-in links as CSV. A token is shown only once."""
    _organiser(league_file, out).invite(
        names or (), url, lambda rows: write_rows(sys.stdout, [("team", "token", "link"), *rows])
    )


@teams.command()
def rename(
    league_file: LeagueFile,
    name: TeamName,
    new_name: Annotated[str, typer.Argument(metavar="NAME", help="Its new name.")],
    out: Out = None,
) -> None:
    """Rename a team. Its results, its token and its row of the roster follow."""
    notify(f"{name} is now called {_organiser(league_file, out).rename(name, new_name).name}.")


@teams.command()
def withdraw(
    league_file: LeagueFile,
    name: TeamName,
    reason: Annotated[
        str | None, typer.Argument(metavar="[REASON]", help="Everyone can read it.")
    ] = None,
    reason_option: Annotated[
        str, typer.Option("--reason", metavar="TEXT", help="The same as REASON.")
    ] = "the organiser withdrew it",
    out: Out = None,
) -> None:
    """Take a team out of play. Its submissions and matches stay stored."""
    team = _organiser(league_file, out).withdraw(name, reason or reason_option)
    notify(f"{team.name} is withdrawn.")


@teams.command()
def restore(league_file: LeagueFile, name: TeamName, out: Out = None) -> None:
    """Bring a withdrawn team back, with its matches."""
    notify(f"{_organiser(league_file, out).restore(name).name} plays again.")
