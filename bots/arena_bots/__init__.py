"""The Python SDK.

from arena_bots import run
run(lambda turn: turn.rng.choice(turn.legal_actions))
"""

from arena_bots.client import run
from arena_bots.parameters import params
from arena_bots.strategy import batched, per_match
from arena_bots.turn import MatchEnd, Turn

__all__ = ["MatchEnd", "Turn", "batched", "params", "per_match", "run"]
