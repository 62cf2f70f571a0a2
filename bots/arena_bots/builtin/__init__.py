"""Built-in bots, ours and other packages', found through the entry point `tabletop_arena.bots`.

An entry named NAME plays every game, and one named GAME.NAME plays that game.
"""

import pkgutil
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from arena_bots.strategy import Strategy


class Builtin(NamedTuple):
    #: Makes the strategy, given the amount of work to spend on a move.
    make: Callable[[int], Strategy]
    #: Raised whenever its play changes, so that its old results are not mixed with new ones.
    revision: int = 1
    #: The default amount of work, in the bot's own unit. 0: it has no such setting.
    effort: int = 0
    #: Of a game's `expert`: the "module:attribute" of the `Judge` that analyses matches.
    judge: str | None = None


@cache
def _locations() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {entry.name: entry.value for entry in entry_points(group="tabletop_arena.bots")}


def builtin_names() -> list[str]:
    return sorted({entry.rpartition(".")[2] for entry in _locations()})


def builtin_location(name: str, game: str) -> str | None:
    """The "module:attribute" of the built-in for this game, or None if it does not play it."""
    return _locations().get(f"{game}.{name}") or _locations().get(name)


def load_builtin(location: str) -> Builtin:
    builtin: Builtin = pkgutil.resolve_name(location)
    return builtin


def builtin_strategy(name: str, game: str, effort: int | None = None) -> Strategy:
    """A built-in bot as a function of a turn, for play in this process."""
    location = builtin_location(name, game)
    if location is None:
        playing = ", ".join(other for other in builtin_names() if builtin_location(other, game))
        raise LookupError(f"no built-in bot {name!r} plays {game} (these do: {playing})")
    builtin = load_builtin(location)
    return builtin.make(effort or builtin.effort)
