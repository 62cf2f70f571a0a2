"""Runs a built-in bot as a gRPC client like any other: `LOCATION EFFORT`."""

import sys

from arena_bots.builtin import load_builtin
from arena_bots.client import run

location, effort = sys.argv[1:]
run(load_builtin(location).make(int(effort)))
