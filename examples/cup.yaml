# Twelve bots, four groups and a knockout:  tournament run examples/cup.yaml
name: Example cup
seed: 7                          # repeatable; leave it out of a contest

games:
  - game: hanamikoji
    stages:
      - format: round_robin
        groups: 4
        deals: 20
        advance: 2               # from each group
        seeds: [expert, search-2000, expert-quick, search-500]   # the others are drawn
      - format: knockout
        deals: 40
        third_place: true

bots:
  - {name: expert, builtin: expert}
  - {name: expert-quick, builtin: expert, effort: 4}
  - {name: search-2000, builtin: search, effort: 2000}
  - {name: search-500, builtin: search, effort: 500}
  - {name: search-100, builtin: search, effort: 100}
  - {name: search-20, builtin: search, effort: 20}
  - {name: greedy, builtin: greedy}
  - {name: greedy-twin, builtin: greedy}
  - {name: random, builtin: random}
  - {name: random-twin, builtin: random}
  - {name: coin, path: bots/coin.py}
  - path: bots/cautious
