command: python bot.py
games: [hanamikoji]
