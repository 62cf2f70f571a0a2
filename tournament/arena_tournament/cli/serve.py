"""`tournament serve`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.cli.listening import Insecure, PublicAddress, Tls, TlsCert, TlsKey


def serve(
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where bots dial in. Port 0 takes a free one.")
    ] = "127.0.0.1:7050",
    opponent: Annotated[
        str | None,
        typer.Option(
            metavar="BOT", help="Takes the other seats.  [default: the bots play each other]"
        ),
    ] = None,
    matches: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="For each connection.  [default: until it leaves]"),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(
            "--game",
            metavar="GAME",
            help="A game, or a board of --league.  [default: the first that a bot plays]",
        ),
    ] = None,
    players: Annotated[
        int | None,
        typer.Option(metavar="N", help="Seats at a table.  [default: the league's, or the fewest]"),
    ] = None,
    league: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Use this league's clocks, limits and options."),
    ] = None,
    no_clocks: Annotated[
        bool, typer.Option("--no-clocks", help="Wait for every move, as for a bot in a debugger.")
    ] = False,
    token: Annotated[
        bool, typer.Option("--token", help="Ask bots for a new token, shown on the terminal.")
    ] = False,
    token_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Ask bots for the token in it. It is made if missing."),
    ] = None,
    public_address: PublicAddress = None,
    tls: Tls = False,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    insecure: Insecure = False,
) -> None:
    """Run a practice server, for bots that you start by hand."""
    from arena_tournament.authoring.practice.server import serve_practice
    from arena_tournament.authoring.practice.setup import set_up_practice
    from arena_tournament.authoring.practice.shared_token import token_for_terminal, token_in_file
    from arena_tournament.remote.endpoint import read_endpoint

    asks = token or token_file is not None
    endpoint = read_endpoint(listen, public_address, tls, tls_cert, tls_key, insecure, asks)
    practice = set_up_practice(opponent, game, players, league, not no_clocks, matches)
    secret = token_in_file(token_file) if token_file else token_for_terminal() if token else None
    serve_practice(practice, endpoint, secret, show_token=token_file is None)
