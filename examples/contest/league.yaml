name: Example contest
contest:
  roster: teams.csv
games:
  - {game: hanamikoji, deals: 50}
bots: [builtin:random, builtin:greedy]
