"""This one is rejected: it was handed in without the module that it imports."""

from strategy import choose

from arena_bots import run

run(choose)
