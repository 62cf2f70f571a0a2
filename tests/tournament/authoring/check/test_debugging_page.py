import re
import shlex

from typer.main import get_command

from arena_tournament.cli.app import make_app
from support.reference import CHECKOUT

PAGE = (CHECKOUT / "docs/debugging.md").read_text()


def test_the_python_example_runs():
    (source,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    names = {}
    exec(source, names)
    names["test_it_finishes_from_either_seat"]()


def test_the_commands_are_accepted():
    lines = [shlex.split(line) for line in re.findall(r"^\$ tournament (.*)", PAGE, re.MULTILINE)]
    commands = get_command(make_app(("check", "export", "replay"))).commands
    assert {name for name, *_ in lines} == commands.keys()
    for name, *arguments in lines:
        commands[name].make_context(name, arguments)
