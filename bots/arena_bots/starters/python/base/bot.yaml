games: [{{game}}]
command: python bot.py
include: ["*.py"]
