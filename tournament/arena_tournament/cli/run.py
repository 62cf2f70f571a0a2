"""`tournament run`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament import read_leaderboard
from arena_tournament.cli.listening import Insecure, PublicAddress, Tls, TlsCert, TlsKey
from arena_tournament.cli.worker_options import RayAddress, Workers
from arena_tournament.model.errors import InputError
from arena_tournament.model.folder import default_folder
from arena_tournament.text.terminal import notify, printable


def run(
    league_file: Annotated[Path, typer.Argument(metavar="LEAGUE", help="The league file.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The results folder.  [default: results/<file's stem>]"),
    ] = None,
    workers: Workers = None,
    ray_address: RayAddress = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be played, and how long at worst.")
    ] = False,
    time_limit: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Stop cleanly after so long, such as 8h. 0: no limit."),
    ] = None,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where remote bots dial in.")
    ] = "127.0.0.1:7051",
    public_address: PublicAddress = None,
    tls: Tls = False,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    insecure: Insecure = False,
    tokens_out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Add remote bots' new tokens to it.  [default: the terminal]"
        ),
    ] = None,
    new_token: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Replace this remote bot's token.")
    ] = None,
    tokens_only: Annotated[
        bool, typer.Option("--tokens-only", help="Issue remote bots' tokens, and play nothing.")
    ] = False,
) -> None:
    """Play a league, or what is missing of it, and print its leaderboards."""
    from arena_tournament.contest.entries import read_with_teams
    from arena_tournament.league.quantities import parse_time_limit
    from arena_tournament.store.contest_database import has_contest

    folder = out or default_folder(league_file)
    seconds = parse_time_limit(time_limit)
    if has_contest(folder) and not (dry_run or tokens_only):
        from arena_tournament.contest.final import read_for_final

        league = read_for_final(league_file, folder)
    else:
        league = read_with_teams(league_file, folder)

    remote = None
    if any(entry.remote for entry in league.entries):
        from arena_tournament.remote.endpoint import read_endpoint
        from arena_tournament.remote.reception import RemoteOptions

        endpoint = read_endpoint(listen, public_address, tls, tls_cert, tls_key, insecure)
        remote = RemoteOptions(endpoint, new_token or (), tokens_out)
        if tokens_only and not dry_run:
            remote.invite(league, folder)
            return
    elif new_token or tokens_only:
        raise InputError(f"{league_file} has no entry with `remote: true`, so it has no tokens")

    from arena_tournament.cluster.placement import Placement

    placement = Placement(workers, ray_address)
    if dry_run:
        from arena_tournament.run.forecast import forecast

        for line in forecast(league, folder, placement):
            print(printable(line))
        return

    from arena_tournament.run.league_run import play_league

    try:
        play_league(league, folder, placement, seconds, remote)
    except KeyboardInterrupt:
        notify("Interrupted. Run the same command again to continue.")
        raise

    from arena_tournament.reporting.leaderboard_formats import print_leaderboard

    leaderboard = read_leaderboard(folder)
    print_leaderboard(leaderboard)
    if not leaderboard.complete:
        notify("The league is incomplete. Run the same command again to continue.")
        raise typer.Exit(1)
    notify(f"To look at the matches: tournament web {folder}")
