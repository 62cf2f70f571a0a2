name: Built-in bots
seed: 1

games:
  - game: hanamikoji
    deals: 1000
    bots: [random, greedy, search, expert]
    gauntlet: [greedy, expert]
  - name: pigs
    game: three_little_pigs
    deals: 1000
    bots: [random, greedy, search, expert]
    gauntlet: [greedy]
  - name: pigs advanced
    game: three_little_pigs
    deals: 1000
    options: {advanced: true}
    bots: [greedy, expert]
  - name: pigs for four
    game: three_little_pigs
    players: 4
    deals: 500
    bots: [expert, greedy, greedy-2, greedy-3]
  - name: pigs for four advanced
    game: three_little_pigs
    players: 4
    deals: 500
    options: {advanced: true}
    bots: [expert, greedy, greedy-2, greedy-3]

bots:
  - builtin: random
  - builtin: greedy
  - {builtin: greedy, name: greedy-2}
  - {builtin: greedy, name: greedy-3}
  - builtin: search
  - builtin: expert
