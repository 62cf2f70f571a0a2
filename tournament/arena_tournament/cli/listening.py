"""The flags that `run` and `serve` share, for the port that bots dial."""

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
