# `tournament tune` searches those that have a range. To try a value: {{name}}:NAME=VALUE
params:
  # What a lead in the score counts for, beside winning.
  lead_weight: {default: 0.25, min: 0, max: 2}
  playouts: 2000
  # true: a replay shows what the bot thought of each of its moves.
  notes: false
