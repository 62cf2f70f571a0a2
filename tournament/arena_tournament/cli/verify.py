"""`tournament verify`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_games.game import AnyGame
from arena_tournament.reporting.verify import flaw_in
from arena_tournament.store.reader import Results
from arena_tournament.text.terminal import printable


def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
) -> None:
    """Replay every stored match by the rules, and check its result."""
    checked = flawed = 0
    games: dict[int, AnyGame] = {}
    with Results(folder, untouched=True) as results:
        for match in results.matches(outdated=True):
            if id(match.conditions) not in games:
                games[id(match.conditions)] = match.conditions.rules()
            checked += 1
            if flaw := flaw_in(games[id(match.conditions)], match.record):
                flawed += 1
                print(printable(f"match {match.id}: {flaw}"))
    if flawed:
        print(f"{flawed:,} of {checked:,} matches are wrong.")
        raise typer.Exit(1)
    print(f"All {checked:,} matches replay to their stored results.")
