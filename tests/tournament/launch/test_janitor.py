import os
import secrets
import signal
import subprocess

import psutil

from arena_tournament.launch import janitor_process


def test_a_process_that_psutil_fails_on_does_not_stop_the_clean_up(monkeypatch):
    mark, environ = secrets.token_hex(8), psutil.Process.environ
    marked = {**os.environ, janitor_process.MARK_VARIABLE: mark}
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=marked) as child:

        def as_on_macos(process):
            if process.pid != child.pid:
                raise SystemError("returned a result with an exception set")
            return environ(process)

        monkeypatch.setattr(psutil.Process, "environ", as_on_macos)
        janitor_process._kill_marked(mark)
    assert child.returncode == -signal.SIGKILL
