"""The project as a user gets it: a wheel, installed into a new environment.

A test module takes the fixture with `from support.wheel import installed  # noqa: F401`.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from support.once import made_once
from support.reference import CHECKOUT


class Installation(NamedTuple):
    wheel: Path
    #: The virtual environment, which is outside the checkout.
    prefix: Path

    @property
    def python(self):
        return self.prefix / "bin" / "python"

    def environment(self, **variables):
        """As if the virtual environment were activated."""
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        path = f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
        return inherited | {"PATH": path} | variables

    def tournament(self, *arguments, cwd, status=0):
        """Runs the installed command, and checks its exit status (None: any)."""
        command = [self.prefix / "bin" / "tournament", *arguments]
        return _run(command, status, cwd=cwd, env=self.environment())


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Made once, for all the modules that import this fixture and all of pytest's processes."""
    folder = made_once(tmp_path_factory, "wheel", _install)
    return Installation(next(folder.glob("*.whl")), folder / "venv")


def _install(folder):
    _run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT], cwd=folder)
    (wheel,) = folder.glob("*.whl")
    installation = Installation(wheel, folder / "venv")
    _run([sys.executable, "-m", "venv", "--without-pip", installation.prefix])
    # Compiling all of Ray's modules would double the time.
    pip = [sys.executable, "-m", "pip", "--python", installation.python]
    _run([*pip, "install", "--quiet", "--no-compile", wheel], cwd=folder)
    ours = installation.prefix.glob("lib/*/site-packages/arena_*")
    _run([installation.python, "-m", "compileall", "-q", *ours])


def _run(command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done
