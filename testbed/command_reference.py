"""Builds the text of docs/commands.md from the commands' own help."""

from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

from arena_tournament.cli.app import COMMANDS, make_app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
_INTRODUCTION = """# Commands

BOT is a folder with a `bot.yaml`, a `.py` file or `builtin:NAME`. DIR is a results folder. Results
go to standard output, and progress and notices to standard error.

| Exit status | Meaning |
|--:|---|
| 0 | done |
| 1 | failed, or the league is incomplete |
| 2 | a file or an argument is wrong |
| 130 | interrupted, by Ctrl-C or SIGTERM |

The rest of this page is each command's `--help`; `scripts/command_reference.py` writes it.
"""


def command_reference() -> str:
    app, sections = make_app(), [_INTRODUCTION]
    commands = vars(get_command(app))["commands"]
    for name in COMMANDS:
        for words in [[name, part] for part in getattr(commands[name], "commands", ())] or [[name]]:
            shown = CliRunner().invoke(app, [*words, "--help"], terminal_width=100).output
            sections.append(f"## {' '.join(words)}\n\n```text\n{shown}```\n")
    return "\n".join(sections)
