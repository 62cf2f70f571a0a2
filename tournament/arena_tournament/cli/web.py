"""`tournament web`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.cli.listening import AllowHost


def web(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A results folder, which need not exist yet.")
    ],
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where to listen. Port 0 takes a free one.")
    ] = "127.0.0.1:8000",
    allow_host: AllowHost = None,
    logs: Annotated[
        bool | None,
        typer.Option(
            "--logs/--no-logs", show_default=False, help="Show bots' logs.  [default: on loopback]"
        ),
    ] = None,
    play: Annotated[
        bool | None,
        typer.Option(
            "--play/--no-play",
            show_default=False,
            help="Let visitors play built-in bots.  [default: on loopback]",
        ),
    ] = None,
    play_league_bots: Annotated[
        bool | None,
        typer.Option(
            "--play-league-bots/--no-play-league-bots",
            show_default=False,
            help="Let visitors play the league's own bots too.  [default: on loopback]",
        ),
    ] = None,
) -> None:
    """Show a league in the browser, during its run or after."""
    # Or gRPC writes a line of its own whenever a person's table closes. It reads this on import.
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    from arena_tournament.web.server import serve

    serve(folder, listen, allow_host or [], logs, play, play_league_bots)
