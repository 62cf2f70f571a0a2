# `tournament tune` searches those that have a range. To try a value: {{name}}:NAME=VALUE
params:
  # The share of its charm that a card is still worth where we lead already.
  lead_worth: {default: 0.0, min: -1, max: 2}
  # true: a replay shows what the bot thought of each of its moves.
  notes: false
