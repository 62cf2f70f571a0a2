"""The flags for a port that others reach: the one that bots dial, or a site's."""

from pathlib import Path
from typing import Annotated

import typer

PublicAddress = Annotated[
    str | None,
    typer.Option(metavar="HOST[:PORT]", help="What the bots dial, if that is not --listen."),
]
Tls = Annotated[bool, typer.Option("--tls", help="Use TLS, with a self-signed certificate.")]
TlsCert = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Use TLS, with this certificate chain in PEM.")
]
TlsKey = Annotated[Path | None, typer.Option(metavar="FILE", help="The key of --tls-cert.")]
Insecure = Annotated[
    bool, typer.Option("--insecure", help="Listen beyond loopback even without protection.")
]
AllowHost = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A further name that browsers use for this server."),
]
Url = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="What teams open, such as https://arena.example.org."),
]
Proxy = Annotated[
    list[str] | None,
    typer.Option(
        metavar="IP", help="A proxy on another machine, or its network. Others are refused."
    ),
]
