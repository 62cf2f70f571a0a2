"""The `tournament` command, run as a user runs it."""

import subprocess
import sys
from pathlib import Path

TOURNAMENT = str(Path(sys.executable).with_name("tournament"))


def tournament(*arguments, status=0, **options):
    """Runs the command, and checks its exit status (None: any) and that it shows no traceback."""
    done = subprocess.run(
        [TOURNAMENT, *map(str, arguments)], capture_output=True, text=True, timeout=500, **options
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    assert "arena_tournament/cli/app.py" not in done.stderr, done.stderr
    return done
