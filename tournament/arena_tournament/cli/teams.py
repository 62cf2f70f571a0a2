"""`tournament teams`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena_tournament.model.folder import default_folder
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


def _organiser(league_file: Path, out: Path | None) -> "Organiser":
    from arena_tournament.contest.teams import Organiser

    return Organiser(league_file, out or default_folder(league_file))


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
