"""Always takes the first legal action."""

from arena_bots import run

run(lambda turn: turn.legal_actions[0])
