games: [{{game}}]
command: python bot.py
# A league gives the bot this whole folder. To give it less: include: ["**/*.py", data]
