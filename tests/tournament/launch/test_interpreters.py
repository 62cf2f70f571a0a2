"""Interpreters as people install them play in the sandbox, or the true cause is named."""

import os
import subprocess
import sys
import venv
from dataclasses import replace
from pathlib import Path

import pytest

from arena_server.player import CannotStartError
from arena_tournament.launch.runtime import find_runtime, interpreter, paths_to_show
from arena_tournament.launch.sandbox import bubblewrap
from support.command import tournament
from support.hosting import RANDOM, entry, faults_of, play, sdk_bot
from support.toolchains import require_sandbox

FINDER = """
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "mapped":
            return importlib.util.spec_from_file_location(name, {!r})
sys.meta_path.append(Finder)
"""
SHIM = '#!/bin/sh\nprogram="${{0##*/}}"\nexec "{}" exec "$program" "$@"\n'
MANAGER = """#!/bin/sh
real=$PYENV_ROOT/versions/$PYENV_VERSION/bin/$2
[ -e "$real" ] || { echo "pyenv: $2: command not found" >&2; exit 127; }
[ "$1" = which ] && exec echo "$real"
shift 2; exec "$real" "$@"
"""


def write(path, text="", mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def new_environment(folder):
    """Returns its site-packages."""
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/python*/site-packages")
    return site


def confined(command, readable, hidden=()):
    require_sandbox()
    wrapper = bubblewrap(readable=readable, hidden=hidden, scratch_bytes=2**20)
    done = subprocess.run([*wrapper, *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def printed_by(python, code, hidden=()):
    found = interpreter(str(python))
    return confined([found.executable, "-c", code], paths_to_show(found, hidden), hidden)


def test_a_python_that_is_reached_through_dots_runs(tmp_path):
    new_environment(tmp_path / "venv")
    (tmp_path / "here").mkdir()
    python = tmp_path / "here/../venv/bin/python"
    assert printed_by(python, "import sys; print(sys.prefix)") == str(tmp_path / "venv")


def test_editable_and_linked_packages_are_shown_without_their_neighbours(tmp_path):
    site, league = new_environment(tmp_path / "env"), tmp_path / "league"
    tree = tmp_path / "strict/build/__editable__.strict-1"
    write(site / "paths.pth", f"{league}\n{tmp_path / 'project'}\n{tree}\nimport finder\n")
    write(site / "finder.py", FINDER.format(str(write(tmp_path / "far/mapped/__init__.py"))))
    write(site / "mapped-1.dist-info/direct_url.json", '{"dir_info":{"editable":true}}')
    link(tree / "strict/__init__.py", write(tmp_path / "strict/src/__init__.py"))
    link(site / "linked.py", write(tmp_path / "flit/linked.py"))
    for name in ("cached/__init__.py", "cached-1.dist-info/METADATA"):
        link(site / name, write(tmp_path / "cache/one" / name))
    for name in ("league/beside/__init__.py", "project/pack/__init__.py", "project/lone.py"):
        write(tmp_path / name)
    private = [
        *("league/league.yaml", "league/rival.py", "league/entries/eve.py", "league/bob/bot.py"),
        *("project/.env", "project/arena_bots/__init__.py", "far/notes", "cache/two/file"),
    ]
    paths = [str(write(tmp_path / name)) for name in (*private, "league/bob/__init__.py")]
    code = (
        "import os, beside, pack, lone, mapped, strict, linked, cached; assert cached.__file__\n"
        f"print([*filter(os.path.exists, {paths})])"
    )
    assert printed_by(tmp_path / "env/bin/python", code, (league, league / "bob")) == "[]"


@pytest.fixture
def shims(tmp_path, monkeypatch):
    """A version manager laid out as pyenv is, whose chosen version has `python3.99`."""
    root = tmp_path / "pyenv"
    manager = write(root / "libexec/pyenv", MANAGER, 0o755)
    new_environment(root / "versions/chosen")
    link(root / "versions/chosen/bin/python3.99", "python")
    for name in ("python3.99", "python3.98"):
        write(root / "shims" / name, SHIM.format(manager), 0o755)
    monkeypatch.setenv("PATH", f"{root / 'shims'}:{os.environ['PATH']}")
    monkeypatch.setenv("PYENV_ROOT", str(root))
    monkeypatch.setenv("PYENV_VERSION", "chosen")
    return root / "shims"


@pytest.mark.parametrize("command", ["python3.99", "{}/python3.99", "./script"])
def test_a_shim_in_a_command_leads_to_the_chosen_version(shims, tmp_path, command):
    code, folder = "import sys; print(sys.prefix)", tmp_path / "bot"
    write(folder / "script", f"#!/usr/bin/env python3.99\n{code}", 0o755)
    runtime = find_runtime((command.format(shims), "-c", code), folder, interpreter(None))
    path = os.pathsep.join((*runtime.search_path, os.defpath))
    start = ["env", "-C", folder, f"PATH={path}", *runtime.command]
    assert confined(start, [*runtime.readable, folder]) == str(shims.parent / "versions/chosen")


def test_a_granted_shim_is_the_chosen_version(shims):
    prefix = printed_by(shims / "python3.99", "import sys; print(sys.prefix)")
    assert prefix == str(shims.parent / "versions/chosen")


def test_a_shim_of_another_version_is_explained_unless_it_is_only_an_argument(shims, tmp_path):
    with pytest.raises(CannotStartError, match=r"shim .*: pyenv: python3.98: command not found"):
        find_runtime(("python3.98",), tmp_path, interpreter(None))
    with pytest.raises(CannotStartError, match=r"not run: pyenv: python3.98: command not found"):
        interpreter(str(shims / "python3.98"))
    assert find_runtime(("echo", "python3.98"), tmp_path, interpreter(None))


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("../venv/bin/python", "lies outside its folder"),
        (".venv/bin/python", "is in .venv, which is left out"),
        ("env/bin/python", "is a link out of its folder"),
        ("{}/venv/bin/python", "is not shown in the sandbox"),
    ],
)
def test_an_environment_in_a_command_is_pointed_to_the_grant(tmp_path, program, cause):
    require_sandbox()
    bot = entry(tmp_path, "bot", sdk_bot())
    for name in ("venv", "bot/.venv", "bot/env"):
        write(tmp_path / name / "pyvenv.cfg")
        link(tmp_path / name / "bin/python", Path(sys.executable))
    command = program.format(tmp_path), "bot.py"
    bot = replace(bot, program=replace(bot.program, command=command))
    matches, _ = play(tmp_path, [bot, RANDOM], "required", deals=1, paired=False)
    message = faults_of(matches)[0].message
    assert cause in message
    assert "`python:` in its league entry" in message


@pytest.mark.slow
def test_a_program_that_only_a_script_names_is_explained_and_the_advice_works(shims, tmp_path):
    require_sandbox()
    write(tmp_path / "ada/bot.py", "import sys\nfor line in sys.stdin: print(0)")
    write(tmp_path / "ada/run.sh", "exec python3.99 bot.py")

    def check(command, status):
        write(tmp_path / "ada/bot.yaml", f"protocol: stdio\ncommand: {command}")
        arguments = "check", "ada", "--game", "hanamikoji", "--time-limit", "0.1s"
        return " ".join(tournament(*arguments, cwd=tmp_path, status=status).stdout.split())

    assert "Name the program there, if only as an argument" in check("sh run.sh", 1)
    assert "ada passed" in check("sh run.sh python3.99", 0)
