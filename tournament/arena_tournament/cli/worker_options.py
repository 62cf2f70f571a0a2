"""The options that say where a league's tables are played."""

from typing import Annotated

import typer

Workers = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Tables played at once.  [default: one a core]"),
]
RayAddress = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Ray cluster.")
]
