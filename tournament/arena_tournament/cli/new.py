"""`tournament new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.text.terminal import printable


def new(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A new or empty folder.")],
    game: Annotated[str, typer.Option(metavar="GAME", help="The game that the bot plays.")],
    language: Annotated[
        str, typer.Option(metavar="LANGUAGE", help="python, typescript, go, rust, java or cpp.")
    ] = "python",
) -> None:
    """Write a working bot, to make your own."""
    from arena_tournament.authoring.new_bot import write_starter

    strategy_file = write_starter(path, language.lower(), game)
    bot, game = shlex.quote(str(path)), shlex.quote(game)
    print(printable(f"Wrote a bot to {path}. Its play is `choose` in {strategy_file}. Try it:"))
    print(printable(f"  tournament check {bot} --game {game}"))
    print(printable(f"  tournament compare {bot} builtin:random --game {game}"))
