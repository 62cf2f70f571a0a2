"""A short version of `make soak`."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.toolchains import require_program


@pytest.mark.slow
def test_leagues_that_are_killed_at_writes_and_at_random_lose_nothing():
    require_program("strace")
    command = [sys.executable, "-m", "benchmarks.kills", "--kills", "24", "--on-ray", "0"]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("24 kills without Ray")
