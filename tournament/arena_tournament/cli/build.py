"""`tournament build`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.text.terminal import printable


def build(
    bots: Annotated[
        list[str], typer.Argument(metavar="BOT...", help="Bots' folders, or one league file.")
    ],
    time_limit: Annotated[
        str | None,
        typer.Option(
            metavar="DURATION",
            help="Stop a build after this long. 0: no limit. Default: 15m in a league.",
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Build even a league's entries that have not changed.")
    ] = False,
) -> None:
    """Run bots' build commands. Those of a league's entries are confined."""
    from arena_tournament.building.batch import Outcome, build_league, build_own
    from arena_tournament.league.bot_file import BOT_FILES, resolve_bot
    from arena_tournament.league.league_file import read_league
    from arena_tournament.league.quantities import parse_time_limit

    seconds = parse_time_limit(time_limit)
    leagues = [
        path
        for path in map(Path, bots)
        if path.suffix.lower() in (".yaml", ".yml") and path.name.lower() not in BOT_FILES
    ]
    if leagues and len(bots) > 1:
        raise InputError(f"give the league file {leagues[0]} by itself, or only bots")
    if leagues:
        outcomes = build_league(read_league(leagues[0]), seconds, force)
    else:
        outcomes = build_own([resolve_bot(bot) for bot in bots], seconds)
    failed = []
    for entry, outcome in outcomes:
        print(printable(f"{entry.name}: {outcome}"), flush=True)
        if outcome is Outcome.FAILED:
            failed.append(entry.name)
    if failed:
        raise ArenaError(f"not built: {', '.join(failed)}")
