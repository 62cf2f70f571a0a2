"""Leagues and a confined build, run by a user who is not root, whoever runs the tests."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from testbed.processes import TOURNAMENT, short_folder

from support.hosting import sdk_bot
from support.leagues import write_league
from support.reference import CHECKOUT
from support.toolchains import require_program, require_sandbox

pytestmark = pytest.mark.slow

NOBODY = 65534
BUILD = "cc -shared -fPIC -o seven.so seven.c && test ! -e ../league.yaml"


def as_nobody():
    """The start of a command that root runs as another user, with no network.

    The checkout and Python may lie in root's home. Only the command's own view of the file system
    leads there, so no permission on the machine changes.
    """
    require_program("setpriv")
    needed = [CHECKOUT / name for name in ("proto", "server", "bots", "tournament")]
    needed += [Path(sys.prefix), Path(sys.base_prefix)]
    above = {folder for path in needed for folder in path.parents}
    closed = {folder for folder in above if not folder.stat().st_mode & stat.S_IXOTH}
    command = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]
    for folder in sorted(above):
        if not closed.isdisjoint((folder, *folder.parents)):
            command += ["--perms", "755", "--tmpfs", folder]
    for path in needed:
        command += ["--ro-bind", path, path]
    return [*command, "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


class User:
    """An ordinary user with a new home."""

    def __init__(self, home):
        self.home, self._start, self.id = home, [], os.getuid()
        if self.id == 0:
            self._start, self.id = as_nobody(), NOBODY

    def tournament(self, *arguments):
        for path in (self.home, *self.home.rglob("*")):
            os.chown(path, self.id, -1, follow_symlinks=False)
        path = os.pathsep.join((os.path.dirname(shutil.which("bwrap")), os.defpath))
        done = subprocess.run(
            [*self._start, TOURNAMENT, *arguments],
            cwd=self.home,
            env={"HOME": str(self.home), "PATH": path, "LANG": "C.UTF-8"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def leaderboard(self):
        done = self.tournament("leaderboard", "results/league", "--format", "json")
        leaderboard = json.loads(done.stdout)
        rows = [row for board in leaderboard["boards"] for row in board["ratings"]]
        assert leaderboard["complete"]
        assert not any(board["unsandboxed_matches"] for board in leaderboard["boards"])
        assert (self.home / "results/league/results.sqlite").stat().st_uid == self.id != 0
        return {row["bot"] for row in rows if row["matches"] > row["faults"]}


@pytest.fixture
def user():
    require_sandbox()
    with short_folder() as home:
        yield User(home)


def test_the_example_league(user):
    shutil.copy(CHECKOUT / "league.yaml", user.home)
    shutil.copytree(CHECKOUT / "examples/bots", user.home / "examples/bots")
    user.tournament("run", "league.yaml")
    assert user.leaderboard() == {"random", "greedy", "coin", "cautious"}


def test_a_confined_build_and_its_league(user):
    require_program("cc")
    ada = user.home / "ada"
    ada.mkdir()
    (ada / "bot.yaml").write_text(json.dumps({"command": "python bot.py", "build": BUILD}))
    (ada / "seven.c").write_text("int seven(void) { return 7; }\n")
    setup = f"""
        import ctypes
        assert ctypes.CDLL("./seven.so").seven() == 7 and not os.path.exists("{user.home}")
    """
    (ada / "bot.py").write_text(sdk_bot(setup=setup))
    write_league(user.home, ["ada", "random"], sandbox="required")
    assert "ada: built" in user.tournament("build", "league.yaml").stdout
    assert (ada / "seven.so").stat().st_uid == user.id
    user.tournament("run", "league.yaml", "--workers", "1")
    assert user.leaderboard() == {"ada", "random"}
