"""The steps of a bot's build: installing its requirements.txt, and its `build` command."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from arena_server.player import CannotStartError
from arena_tournament.building.failures import BuildError
from arena_tournament.building.requirements import (
    REQUIREMENTS_FILE,
    are_met_here,
    has_requirements,
    is_python_bot,
    mentions,
    read_requirements,
    sdk_constraints,
)
from arena_tournament.launch.runtime import Interpreter, interpreter
from arena_tournament.model.errors import InputError
from arena_tournament.model.folder import PACKAGES_FOLDER
from arena_tournament.model.league import Entry, Program

_INSTALLER = Path(__file__).with_name("installer_process.py")
_PLAIN_INSTALL = re.compile(
    r"(python3? -m )?pip3? install (--user |-q |-U )*-r (\./)?requirements\.txt"
)
_PIP = re.compile(r"\bpip3?\b")
# It starts only from the first pip, or a stranger's script could keep it searching for hours.
_NAMES_THE_FILE = re.compile(r"(?s)\A(?>.*?\bpip3?\b).*\brequirements\.txt")
#: The system allows an argument no more than 128 KB.
_PIECE = 100_000


class Step(NamedTuple):
    bot: str
    folder: Path
    command: tuple[str, ...]
    shown: str
    #: What a failure is said of.
    subject: str
    #: The command whose programs must be installed.
    needs: tuple[str, ...]
    #: Files of ours that a sandbox must show.
    readable: tuple[Path, ...] = ()
    remarks: tuple[str, ...] = ()


RunStep = Callable[[Step], None]


def has_command(program: Program) -> bool:
    """Says whether it has a `build` command that does more than we do by ourselves."""
    plain = _PLAIN_INSTALL.fullmatch(" ".join(program.build)) and has_requirements(program)
    return bool(program.build) and not plain


def installs(program: Program) -> bool:
    """Says whether it has a requirements.txt that its `build` command does not see to."""
    own_way = has_command(program) and mentions(program.build, program.folder, _NAMES_THE_FILE)
    return has_requirements(program) and not own_way


def has_nothing_to_install(entry: Entry, program: Program) -> bool:
    """Says whether pip need not even start. That saves a submission the wait for a worker."""
    try:
        return not entry.grants.python and are_met_here(read_requirements(program.folder))
    except InputError:
        return False


def needs_building(program: Program) -> bool:
    return bool(program.build) or has_requirements(program)


def install_step(entry: Entry, program: Program) -> Step:
    try:
        lines, supplied = read_requirements(program.folder)
    except InputError as error:
        raise BuildError(entry.name, str(error)) from None
    command, readable = _in_own_environment(entry, {"requirements": lines})
    remarks = [f"not installed, since every bot has them: {', '.join(supplied)}"] * bool(supplied)
    shown, subject = f"pip install -r {REQUIREMENTS_FILE}", f"installing its {REQUIREMENTS_FILE}"
    return Step(
        entry.name, program.folder, command, shown, subject, command[:1], readable, (*remarks,)
    )


def command_step(entry: Entry, program: Program) -> Step:
    first, *arguments = program.build
    command = (entry.grants.python or sys.executable if first == "python" else first, *arguments)
    step = Step(
        entry.name, program.folder, command, shlex.join(program.build), "its build command", command
    )
    uses_pip = mentions(program.build, program.folder, _PIP)
    if has_requirements(program) or (uses_pip and is_python_bot(program)):
        command, readable = _in_own_environment(entry, {"command": program.build})
        needs = step.needs if not _PIP.fullmatch(first) else command[:1]
        return step._replace(command=command, readable=readable, needs=needs)
    return step


def python_of(entry: Entry) -> Interpreter:
    try:
        return interpreter(entry.grants.python)
    except CannotStartError as error:
        raise BuildError(entry.name, str(error)) from error


def _in_own_environment(
    entry: Entry, work: dict[str, Sequence[str]]
) -> tuple[tuple[str, ...], tuple[Path, ...]]:
    python, spec = python_of(entry), find_spec("pip")
    pip = [Path(spec.origin).parent] if spec and spec.origin else []
    order = json.dumps(
        {
            "target": PACKAGES_FOLDER,
            "pip": list(map(str, pip)),
            "sites": list(map(str, python.import_path)),
            "constraints": sdk_constraints(),
            **work,
        }
    )
    pieces = (order[start : start + _PIECE] for start in range(0, len(order), _PIECE))
    return (python.executable, "-I", str(_INSTALLER), *pieces), (_INSTALLER, *pip)
