"""`lend_builtins: false`, against an entry that tries each way to the built-in bots."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena_bots import builtin
from arena_tournament.building.sandbox import build_confined
from arena_tournament.launch import lending
from arena_tournament.launch.sandbox import bubblewrap
from arena_tournament.model.league import Entry, League, Program, Settings
from support.hosting import entry, faults_of, play, sdk_bot
from support.toolchains import require_sandbox

PACKAGE = Path(builtin.__file__).parent
BORROWER = """
import glob, importlib, json
from arena_bots.builtin import builtin_strategy
from arena_bots.simulator import Simulator
got = []
for name in ("random", "greedy", "search", "expert"):
    try:
        builtin_strategy(name, "hanamikoji")
        got.append(name)
    except ImportError as error:
        assert "lend_builtins: false" in str(error)
for root in {roots!r}:
    for file in glob.glob(root + "/**/*", recursive=True):
        if os.path.isfile(file) and b"lend_builtins" not in open(file, "rb").read():
            got.append(os.path.relpath(file, root))
print(json.dumps(got))
"""


@pytest.fixture(autouse=True)
def sandbox():
    require_sandbox()


def install_copy(packages):
    shutil.copytree(PACKAGE, packages / "arena_bots/builtin")
    return str(packages / "arena_bots/builtin")


@pytest.mark.parametrize("lends", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_an_entry_gets_only_random_and_the_simulator_while_builtins_play(tmp_path, lends):
    mounted = install_copy(tmp_path / "venv/lib/python3.12/site-packages")
    (tmp_path / "link").symlink_to(tmp_path / "venv")
    roots = [str(PACKAGE), mounted, mounted.replace("/venv/", "/link/")]
    source = sdk_bot("Simulator(turn).sample_state()", BORROWER.format(roots=roots))
    eve = entry(tmp_path, "eve", source, mounts=(f"{tmp_path}/venv", f"{tmp_path}/link"))
    bots = [eve, Entry("greedy", builtin="greedy")]
    matches, logs = play(tmp_path, bots, "required", deals=1, paired=False, lend_builtins=lends)
    assert faults_of(matches) == []
    got = set(json.loads(logs["eve"]))
    if lends:
        assert {"expert", "search.py", "hanamikoji/weights.npz"} <= got
    else:
        assert got == {"random", "__init__.py", "__main__.py", "random.py"}


def test_a_granted_python_and_a_build_cannot_copy_them(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    install_copy(next(tmp_path.glob("venv/lib/python*/site-packages")))
    eve = entry(tmp_path, "eve", "", python=str(tmp_path / "venv/bin/python"))
    script = f"find {PACKAGE} {tmp_path}/venv/*/ -name 'weights*' -o -name random.py > found"
    program = Program(eve.program.folder, eve.program.command, ("sh", "-c", script))

    def found(lends):
        build_confined(League("x", (), (), Settings(lend_builtins=lends)), eve, program, None)
        return [Path(line).name for line in (tmp_path / "eve/found").read_text().split()]

    assert found(True).count("weights.npz") >= 4
    assert set(found(False)) == {"random.py"}


def test_another_packages_bots_are_withheld_and_its_game_is_not(tmp_path, monkeypatch):
    package = tmp_path / "site/chess_pack"
    (package / "__pycache__").mkdir(parents=True)
    for name in ("__init__.py", "rules.py", "master.py", "__pycache__/master.pyc"):
        (package / name).write_text(f"# the text of {name}\n")
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setattr(lending, "game_locations", lambda: {"chess": "chess_pack.rules:Chess"})
    bots = {"chess.expert": "chess_pack.master:BOT", "chess.greedy": "chess_pack.rules:GREEDY"}
    monkeypatch.setattr(builtin, "_locations", lambda: bots)
    monkeypatch.setattr(lending, "_other_packages_bots", lending._other_packages_bots.__wrapped__)
    replaced = lending.Refusals(tmp_path).replacements([package])
    start = bubblewrap(readable=[package], hidden=(), scratch_bytes=4096, replaced=replaced)
    seen = subprocess.check_output([*start, "grep", "-rh", "", package], text=True)
    assert "text of rules.py" in seen
    assert "master" not in seen
    assert "lend_builtins: false" in seen
