name: Example league
seed: 7                          # repeatable; leave it out of a contest

games:
  - game: hanamikoji
    deals: 100                   # each table plays every deal once in each seating
  - game: three_little_pigs
    players: 3
    deals: 30

bots:
  - builtin: random
  - builtin: greedy
  - {name: coin, path: examples/bots/coin.py}
  - path: examples/bots/cautious # a folder with a bot.yaml; it plays only Hanamikoji
