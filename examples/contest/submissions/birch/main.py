"""A folder with no bot.yaml: its one main.py is taken to be the bot."""

from strategy import choose

from arena_bots import run

run(choose)
