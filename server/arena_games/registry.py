"""Finds games, ours and other packages', through the entry point `tabletop_arena.games`."""

import os
import pkgutil
from functools import cache

from arena_games.game import AnyGame

#: Tells a launched bot where the games are, as "name=module:class,...". Its interpreter may not
#: have our distribution installed, and scanning for entry points would slow every start.
GAMES_VARIABLE = "ARENA_GAMES"
#: Tells a launched bot which of them it will play.
PLAYING_VARIABLE = "ARENA_PLAYING"


class UnknownGameError(LookupError):
    pass


@cache
def game_locations() -> dict[str, str]:
    """Each game's name and its "module:class"."""
    if listed := os.environ.get(GAMES_VARIABLE):
        return dict(item.split("=") for item in listed.split(","))
    from importlib.metadata import entry_points

    return {entry.name: entry.value for entry in entry_points(group="tabletop_arena.games")}


def game_names() -> list[str]:
    return sorted(game_locations())


@cache
def game_class(name: str) -> type[AnyGame]:
    if name not in game_locations():
        installed = ", ".join(game_names())
        raise UnknownGameError(f"the game {name!r} is not installed (installed: {installed})")
    found: type[AnyGame] = pkgutil.resolve_name(game_locations()[name])
    return found
