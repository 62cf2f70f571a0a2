"""`tournament ladder`."""

from typing import Annotated

import typer

from arena_tournament.cli.listening import AllowHost, Insecure, Proxy, Tls, TlsCert, TlsKey, Url
from arena_tournament.cli.teams import LeagueFile, Out
from arena_tournament.cli.worker_options import RayAddress, Workers
from arena_tournament.model.folder import default_folder


def ladder(
    league_file: LeagueFile,
    out: Out = None,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where the site is served.")
    ] = "127.0.0.1:8000",
    workers: Workers = None,
    ray_address: RayAddress = None,
    url: Url = None,
    proxy: Proxy = None,
    allow_host: AllowHost = None,
    tls: Tls = False,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    insecure: Insecure = False,
) -> None:
    """Serve a contest's site, take uploads and play its ladder, until it is stopped."""
    from arena_tournament.cluster.placement import Placement
    from arena_tournament.contest.ladder.standing import StandingLadder
    from arena_tournament.contest.roster import open_contest
    from arena_tournament.league.league_file import read_league
    from arena_tournament.web.contest.address import read_site_address
    from arena_tournament.web.contest.process import serving_site

    address = read_site_address(listen, url, proxy, allow_host, tls, tls_cert, tls_key, insecure)
    league, folder = read_league(league_file), out or default_folder(league_file)
    standing = StandingLadder(league, open_contest(league, folder), Placement(workers, ray_address))
    with serving_site(folder, address):
        standing.stand()
