# `tournament tune` searches those that have a range. To try a value: {{name}}:NAME=VALUE
params:
  # The chance that it plays the first legal action, and not a random one.
  first_chance: {default: 0.0, min: 0, max: 1}
  # true: a replay shows what the bot thought of each of its moves.
  notes: false
