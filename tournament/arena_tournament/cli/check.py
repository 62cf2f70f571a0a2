"""`tournament check`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.model.errors import ArenaError
from arena_tournament.text.terminal import printable


def check(
    bot: Annotated[
        str,
        typer.Argument(
            metavar="BOT", help="A bot's path, or builtin:NAME. It may end in :PARAMETER=VALUE,..."
        ),
    ],
    game: Annotated[
        str | None,
        typer.Option(
            "--game",
            metavar="GAME",
            help="A game, or a board of --league. Default: the games in its bot.yaml.",
        ),
    ] = None,
    league: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Use this league's clocks, limits, tables and options."),
    ] = None,
    time_limit: Annotated[
        str,
        typer.Option(
            metavar="DURATION", help="For each game's whole matches, in all. 0: no limit."
        ),
    ] = "30s",
) -> None:
    """Take a bot step by step from its build to whole matches, and say what to change."""
    from arena_tournament.authoring.check.checking import check_bot
    from arena_tournament.authoring.check.step import step_text
    from arena_tournament.authoring.check.subject import find_subject
    from arena_tournament.league.quantities import parse_time_limit

    seconds = parse_time_limit(time_limit)
    assert seconds is not None
    subject = find_subject(bot, game, league)
    name = subject.entry.name
    if not check_bot(
        subject,
        seconds,
        report=lambda step: print(step_text(step), flush=True),
        on_game=lambda game: print(f"\n{game}", flush=True),
    ):
        raise ArenaError(f"{name} did not pass")
    print(printable(f"\n{name} passed."))
