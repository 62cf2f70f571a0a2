"""A command stops when its results folder goes away, even in the middle of a long block."""

import os
import shutil
import subprocess

import pytest
from testbed.processes import wait_for

from arena_tournament import read_matches
from support.command import TOURNAMENT
from support.leagues import write_league
from support.writing import add_deal, planned_writer

pytestmark = pytest.mark.slow

# It tells the test that it is thinking, and never answers.
THINKER = """
import pathlib, time
from arena_bots import run
run(lambda turn: pathlib.Path({sign!r}).touch() or time.sleep(3600))
"""
COMMANDS = {
    "run": "run league.yaml --workers 1",
    "compare": "compare thinker.py builtin:random --league league.yaml",
}


@pytest.mark.parametrize(("command", "change"), [("run", "deleted"), ("compare", "moved")])
def test_it_stops_and_spares_the_folder_that_took_its_place(tmp_path, command, change):
    sign, out = tmp_path / "thinking", tmp_path / "out"
    (tmp_path / "thinker.py").write_text(THINKER.format(sign=str(sign)))
    write_league(tmp_path, ["thinker.py", "random"], move_time="1h", sandbox="none")
    arguments = [TOURNAMENT, *COMMANDS[command].split(), "--out", "out"]
    with subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as first:
        try:
            wait_for(lambda: sign.exists() or first.poll() is not None, "the bot's turn")
            if change == "deleted":
                shutil.rmtree(out)
            else:
                out.rename(tmp_path / "moved")
            with planned_writer(out) as second:
                add_deal(second, 0)
                files = sorted(os.listdir(out))
                _, notices = first.communicate(timeout=120)
                assert sorted(os.listdir(out)) == files
                assert len(list(read_matches(out))) == 2
        finally:
            first.kill()
    assert first.returncode == 1
    assert notices.splitlines()[-1].startswith(f"error: out was {change}")
    assert "Traceback" not in notices
