"""The compiled kernels, for tests that need them."""

import os
import shutil
import subprocess
import sys

import pytest
from testbed.kernels import loaded_kernel

from arena_games.kernel.library import IN_USE, kernel_statuses
from support.reference import CHECKOUT
from support.toolchains import lacking


def required_kernel(game):
    """The game's kernel. Without it the test is skipped, or in CI fails."""
    status = kernel_statuses()[game]
    if status != IN_USE:
        lacking(f"the kernel of {game} is {status}")
    return loaded_kernel(game)


@pytest.fixture(params=["kernel", "python"])
def either_way(request, monkeypatch):
    """Runs a test with the kernels, and again with them switched off."""
    if request.param == "kernel":
        required_kernel("hanamikoji")
    else:
        monkeypatch.setenv("ARENA_KERNELS", "0")


class GamesCopy:
    """A copy of `arena_games` whose kernels a test may change."""

    def __init__(self, folder):
        self.package = folder / "arena_games"
        shutil.copytree(CHECKOUT / "server" / "arena_games", self.package)

    def edit(self, file, old, new):
        text = (self.package / file).read_text()
        assert old in text
        (self.package / file).write_text(text.replace(old, new))

    def python(self, *arguments, status=0, **variables):
        """Runs Python in the checkout, with the copy in place of the original."""
        environment = os.environ | {"PYTHONPATH": str(self.package.parent)} | variables
        options = {"cwd": CHECKOUT, "env": environment, "capture_output": True, "text": True}
        done = subprocess.run([sys.executable, *map(str, arguments)], **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def compile(self, game, **variables):
        script = (
            "import sys; from arena_games.kernel.build import *\n"
            "compile_kernel(Path(sys.argv[1]), find_compiler())"
        )
        self.python("-c", script, self.package / game / "kernel", **variables)
