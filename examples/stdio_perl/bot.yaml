games: [hanamikoji]
protocol: stdio
command: perl bot.pl
include: [bot.pl]
