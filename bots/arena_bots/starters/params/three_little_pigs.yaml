# `tournament tune` searches those that have a range. To try a value: {{name}}:NAME=VALUE
params:
  # What a roof is worth beyond its material.
  roof_bonus: {default: 10.0, min: -10, max: 20}
  # true: a replay shows what the bot thought of each of its moves.
  notes: false
