"""The shortest bot, for any game: it tosses a coin between its first and last legal actions."""

from arena_bots import run

run(lambda turn: turn.rng.choice([turn.legal_actions[0], turn.legal_actions[-1]]))
