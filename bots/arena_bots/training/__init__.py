"""Games as arrays: environments to train in, and the same arrays from a live turn.

Only `make_env` needs the `training` extra. The rest needs just numpy.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, SupportsIndex

from arena_bots.strategy import AnyTurn
from arena_bots.training.encoding import AnyEncoding, Arrays, Encoding, Part
from arena_bots.training.vector import Step, VectorEnv
from arena_games.kernel.library import kernel_of
from arena_games.registry import game_class

if TYPE_CHECKING:
    from arena_bots.training.environment import ArenaEnv

__all__ = [
    "Arrays",
    "Encoding",
    "Part",
    "Step",
    "VectorEnv",
    "decode_action",
    "encode_turn",
    "encoding_for",
    "make_env",
    "make_vector_env",
]

_ENCODINGS = {
    "hanamikoji": "arena_bots.training.hanamikoji:HanamikojiEncoding",
    "three_little_pigs": "arena_bots.training.three_little_pigs:PigsEncoding",
}


def make_env(
    game: str,
    players: int = 2,
    options: Mapping[str, Any] | None = None,
    *,
    render_mode: str | None = None,
    encoding: AnyEncoding | None = None,
) -> ArenaEnv:
    """A PettingZoo AEC environment. Give `encoding` for arrays, or a game, of your own."""
    try:
        from arena_bots.training.environment import ArenaEnv
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("gymnasium", "pettingzoo"):
            raise
        raise ModuleNotFoundError(
            "make_env needs PettingZoo: pip install 'tabletop-arena[training]'", name=error.name
        ) from None
    rules = game_class(game)(players, options)
    return ArenaEnv(rules, encoding or encoding_for(game, players), render_mode)


def make_vector_env(
    game: str,
    count: int = 1024,
    seed: int | None = None,
    *,
    players: int = 2,
    options: Mapping[str, Any] | None = None,
    encoding: AnyEncoding | None = None,
) -> VectorEnv:
    """So many matches that step together. An `encoding` of your own runs at Python's speed."""
    rules = game_class(game)(players, options)
    encoding = encoding or encoding_for(game, players)
    is_ours = game in _ENCODINGS and type(encoding) is type(encoding_for(game, players))
    return VectorEnv(rules, encoding, count, seed, kernel_of(type(rules)) if is_ours else None)


@cache
def encoding_for(game: str, players: int = 2) -> AnyEncoding:
    """The arrays of one of our games, at this table size."""
    rules = game_class(game)(players)
    if game not in _ENCODINGS:
        raise LookupError(f"{game} has no built-in arrays: subclass Encoding, and pass `encoding=`")
    encoding: AnyEncoding = resolve_name(_ENCODINGS[game])(rules.players)
    return encoding


def encode_turn(turn: AnyTurn, encoding: AnyEncoding | None = None) -> Arrays:
    """What the environment would show the agent: `observation` and `action_mask`."""
    return (encoding or _encoding_of(turn)).arrays(turn.observation, turn.legal_actions)


def decode_action(turn: AnyTurn, number: SupportsIndex, encoding: AnyEncoding | None = None) -> Any:
    """The legal action that has this number in the environment's action space."""
    encoding = encoding or _encoding_of(turn)
    return turn.legal_actions[encoding.index_of(turn.observation, turn.legal_actions, number)]


def _encoding_of(turn: AnyTurn) -> AnyEncoding:
    return encoding_for(turn.game, game_class(turn.game).from_view(turn.observation).players)
