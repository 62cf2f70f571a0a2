games: [hanamikoji]
command: python bot.py
include: [bot.py]
