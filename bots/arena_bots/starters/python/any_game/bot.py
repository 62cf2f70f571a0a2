"""Your bot. It starts out playing at random."""

from typing import Any

from arena_bots import Turn, params, run

# These are declared in bot.yaml.
FIRST_CHANCE = params().get("first_chance", 0.0)
NOTES = params().get("notes", False)


def choose(turn: Turn[Any, Any]) -> Any:
    """Returns one of `turn.legal_actions`. `turn.observation` is all that the seat may know."""
    if turn.rng.random() < FIRST_CHANCE:
        return turn.legal_actions[0]
    if NOTES:
        turn.note("at random")
    return turn.rng.choice(turn.legal_actions)


if __name__ == "__main__":
    run(choose, name="{{name}}", games=["{{game}}"])
