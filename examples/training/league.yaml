# Run train.py first: it writes the learner's weights.
name: A trained policy
seed: 1
games:
  - game: hanamikoji
    deals: 1000
bots:
  - path: learner
  - builtin: greedy
  - builtin: random
