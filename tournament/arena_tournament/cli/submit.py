"""`tournament submit`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.text.terminal import notify, printable


def submit(
    bot: Annotated[
        Path, typer.Argument(metavar="BOT", help="A bot's folder, a zip, a tar.gz or a .py file.")
    ],
    to: Annotated[str, typer.Option(metavar="URL", help="The contest's site.")],
    wait: Annotated[
        bool, typer.Option("--wait/--no-wait", help="Wait until it is accepted or rejected.")
    ] = True,
    ca: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The certificate of a site that signed its own."),
    ] = None,
    insecure: Annotated[
        bool, typer.Option("--insecure", help="Send the token to another machine without TLS.")
    ] = False,
) -> None:
    """Hand a bot in to a contest, with the token in ARENA_TEAM_TOKEN. Status 1 if it is refused."""
    from arena_tournament.contest.site_client import SiteClient
    from arena_tournament.contest.submitting import await_verdict, hand_in, read_token

    site = SiteClient(to, read_token(os.environ), ca, insecure)
    sent = hand_in(bot, site)
    print(printable(f"Uploaded {sent['file']} as submission {sent['id']}."), flush=True)
    if not wait:
        return
    verdict = await_verdict(site, sent["id"], notify)
    for sentence in verdict["assumed"]:
        print(printable(f"Note: {sentence}"))
    if verdict["status"] == "accepted":
        print(f"It is accepted as version {verdict['version']}. See {site.url}/team")
        return
    print(printable(f"It is rejected: {verdict['reason']}\n{verdict['log']}".rstrip()))
    raise typer.Exit(1)
