"""Writes docs/commands.md from the commands' own help: `python scripts/command_reference.py`."""

import sys
from pathlib import Path

# A script's path starts with its own folder, and testbed is not installed.
sys.path.insert(0, str(Path(__file__).parents[1]))

from testbed.command_reference import PAGE, command_reference

if __name__ == "__main__":
    PAGE.write_text(command_reference())
