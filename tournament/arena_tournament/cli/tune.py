"""`tournament tune`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.cli.compare import Format
from arena_tournament.text.terminal import notify


def tune(
    bot: Annotated[
        str,
        typer.Argument(
            metavar="BOT",
            help="A bot with ranges under `params` in its bot.yaml. End it in "
            ":PARAMETER=VALUE,... to start from other values than the defaults.",
        ),
    ],
    game: Annotated[
        str | None,
        typer.Option(
            "--game",
            metavar="GAME",
            help="A game, or a board of --league.  [default: the only one that it plays]",
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="The opponent.  [default: the bot as it is now]"),
    ] = None,
    matches: Annotated[
        int,
        typer.Option(
            min=40, max=10_000_000, metavar="N", help="The most to play, the check included."
        ),
    ] = 20_000,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,...", help="Search only these parameters."),
    ] = None,
    league: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Use this league's clocks, limits and options."),
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Makes the search repeatable.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the matches here, to replay or to continue from."),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Play on N cores, on Ray.  [default: 1, without Ray]"
        ),
    ] = None,
    ray_address: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Ray cluster.")
    ] = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print the result.")
    ] = Format.TEXT,
) -> None:
    """Search for the best values of a bot's parameters, and measure them on fresh deals."""
    from arena_tournament.authoring.tuning.report import as_json, as_text
    from arena_tournament.authoring.tuning.tuning import Tuning, run_tuning
    from arena_tournament.cluster.placement import Placement

    names = [name.strip() for some in only or () for name in some.removesuffix(",").split(",")]
    placement = Placement(workers, ray_address)
    outcome = run_tuning(Tuning(bot, game, matches, against, names, league, seed, out, placement))
    print(json.dumps(as_json(outcome)) if format == Format.JSON else as_text(outcome), flush=True)
    if outcome.interrupted:
        if out:
            notify("Run the same command again to continue.")
        raise KeyboardInterrupt
