"""`tournament replay`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.model.errors import InputError
from arena_tournament.reporting.stored_rules import stored_rules
from arena_tournament.reporting.transcript import transcript
from arena_tournament.store.reader import Results
from arena_tournament.text.terminal import printable


def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    match: Annotated[str, typer.Argument(metavar="MATCH", help="A match's id, or its start.")],
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="Show only what this seat knew, or feed its turns."),
    ] = None,
    positions: Annotated[
        bool, typer.Option("--positions", help="Show the position before each decision.")
    ] = False,
    into: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Ask this bot the seat's turns, and show what differs."),
    ] = None,
    league: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With --into: give the bot its grants in this league."),
    ] = None,
) -> None:
    """Show a match move by move, or feed one seat's turns to a bot."""
    if league is not None and into is None:
        raise InputError("--league goes with --into")
    with Results(folder, untouched=True) as results:
        stored = results.match(match)
    if into is not None:
        from arena_tournament.authoring.replay_into import replay_into

        # A bot's turns cannot be made without the rules.
        stored_rules(stored.conditions)
        replay_into(stored, seat, into, league, positions, lambda text: print(text, flush=True))
        return
    for line in transcript(stored, seat, positions):
        print(printable(line))
