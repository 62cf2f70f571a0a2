"""`random`: any legal action, each as likely as the next."""

from typing import Any

from arena_bots.builtin import Builtin
from arena_bots.strategy import AnyTurn


def choose(turn: AnyTurn) -> Any:
    return turn.rng.choice(turn.legal_actions)


BOT = Builtin(lambda effort: choose)
