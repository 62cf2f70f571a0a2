"""Loads a game's compiled kernel, or says why there is none."""

import ctypes
import logging
import sys
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from arena_games.game import AnyGame
from arena_games.kernel.build import KERNELS_VARIABLE, library_name, switched_off
from arena_games.registry import game_class, game_names

MOST_PLAYERS = 8
IN_USE = "in use"

#: `ArenaState`, which only the kernel looks into.
State = c_uint64 * 64

# Each function's result and arguments.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "set_up": (None,),
    "start": (c_bool, c_void_p, c_char_p, c_size_t),
    "read_decision": (c_bool, c_void_p, c_char_p, c_size_t),
    "players": (c_int, c_void_p),
    "actor": (c_int, c_void_p),
    "action_count": (c_uint32, c_void_p),
    "legal_action": (c_uint64, c_void_p, c_uint32),
    "action_text": (None, c_uint64, c_void_p),
    "sample_state": (None, c_void_p, c_int, c_void_p),
    "result": (None, c_void_p, c_void_p),
    "play": (c_bool, c_void_p, c_uint32, c_void_p),
    "play_out": (None, c_void_p, c_void_p),
    "playouts": (c_bool, c_void_p, c_void_p, c_uint32, c_uint32, c_void_p, c_void_p),
    "observation_size": (c_uint32, c_void_p),
    "action_space_size": (c_uint32, c_void_p),
    "vector_row_size": (c_size_t,),
    "vector_reset": (None, c_void_p, c_size_t, c_void_p, c_void_p),
    "vector_step": (c_size_t, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p, c_void_p),
    "vector_observe": (None, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p),
    "matches_new": (c_void_p, c_void_p, c_char_p, c_char_p, c_char_p),
    "matches_free": (None, c_void_p),
    "matches_start": (c_int, c_void_p, c_uint32, c_char_p, c_size_t, c_char_p, c_size_t, c_void_p),
    "matches_release": (c_int, c_void_p, c_uint32),
    "matches_turns": (c_int, c_void_p, c_void_p, c_uint32, c_uint32, c_size_t),
    "matches_play": (c_int, c_void_p, c_void_p, c_void_p, c_uint32, c_double),
    "matches_report": (c_int, c_void_p, c_uint32, c_void_p),
    "matches_observation": (c_int, c_void_p, c_uint32, c_uint32, c_uint32, c_void_p),
}
# These take long and change only their caller's own memory, so other threads may run meanwhile.
_RELEASING_THE_GIL = ("playouts",)


class Result(ctypes.Structure):
    """`ArenaResult`."""

    _fields_ = (("ranks", ctypes.c_int32 * MOST_PLAYERS), ("scores", ctypes.c_int32 * MOST_PLAYERS))


class Kernel:
    """A loaded kernel. `call` has its C functions, which only the classes that wrap them use."""

    def __init__(self, library: Path) -> None:
        holding, releasing = ctypes.PyDLL(str(library)), ctypes.CDLL(str(library))
        self.call: Any = type("Functions", (), {})()
        for name, (result, *arguments) in _FUNCTIONS.items():
            function = (releasing if name in _RELEASING_THE_GIL else holding)[f"arena_{name}"]
            function.restype, function.argtypes = result, arguments
            setattr(self.call, name, function)
        self.call.set_up()

    def start_state(self, game: AnyGame) -> ctypes.Array[c_uint64]:
        """The start of a match at this game's table size, with its options."""
        state, observation = State(), game.codec.encode_observation(game.view(game.start(), 0))
        if not self.call.start(state, observation, len(observation)):
            raise ValueError(f"the kernel of {game.name} does not take the options {game.options}")
        return state


def kernel_folder(game: type[AnyGame]) -> Path | None:
    """The folder of the game's C sources. A subclass has other rules, so it inherits none."""
    name: str | None = vars(game).get("kernel")
    return Path(sys.modules[game.__module__].__file__ or "").parent / name if name else None


def kernel_of(game: type[AnyGame]) -> Kernel | None:
    """The game's kernel, if it has one in use. If one is missing, a process says so once."""
    if switched_off():
        return None
    kernel, status = _load(game)
    if kernel is None and kernel_folder(game) and not _warned:
        _warned.append(game)
        logging.getLogger(__name__).warning(_notice(game.name, status))
    return kernel


def kernel_statuses() -> dict[str, str]:
    """For each installed game, `IN_USE` or why no kernel is."""
    games = {name: game_class(name) for name in game_names()}
    return {
        name: f"switched off by {KERNELS_VARIABLE}"
        if switched_off() and kernel_folder(game)
        else _load(game)[1]
        for name, game in games.items()
    }


def kernel_environment(game: str) -> dict[str, str]:
    """The variables that keep a bot of this game, silently, from a kernel that we do not use."""
    rules = game_class(game) if game in game_names() else None
    is_missing = rules and kernel_folder(rules) and not _load(rules)[0]
    return {KERNELS_VARIABLE: "0"} if switched_off() or is_missing else {}


_warned: list[type[AnyGame]] = []


def _notice(game: str, status: str) -> str:
    return (
        f"The kernel of {game} is {status}, so its rules run in Python: alike, but more slowly. "
        f"Compile it with `python -m arena_games.kernel`, or set {KERNELS_VARIABLE}=0."
    )


@cache
def _load(game: type[AnyGame]) -> tuple[Kernel | None, str]:
    folder = kernel_folder(game)
    if folder is None:
        return None, "none, the game is Python alone"
    try:
        library = folder / library_name(folder)
        if library.exists():
            return Kernel(library), IN_USE
    except (OSError, AttributeError) as error:
        return None, f"not loadable ({error})"
    return None, "older than its sources" if any(folder.glob("kernel-*.so")) else "not compiled"
