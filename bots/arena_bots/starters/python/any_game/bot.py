"""Your bot. It starts out playing at random."""

from typing import Any

from arena_bots import Turn, run


def choose(turn: Turn[Any, Any]) -> Any:
    """Returns one of `turn.legal_actions`. `turn.observation` is all that the seat may know."""
    return turn.rng.choice(turn.legal_actions)


if __name__ == "__main__":
    run(choose, name="{{name}}", games=["{{game}}"])
