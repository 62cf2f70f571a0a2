name: Kuhn poker
seed: 1
games:
  - game: kuhn_poker
    deals: 200
bots:
  - builtin: equilibrium
  - builtin: search
  - builtin: random
