"""Cleans up after a process however it ends, `kill -9` included.

The janitor is a process of its own that reads a pipe from its owner. When the pipe closes, it kills
what the owner started and removes the owner's folders.
"""

import os
import secrets
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from arena_tournament.launch import janitor_process
from arena_tournament.launch.janitor_process import MARK_VARIABLE
from arena_tournament.launch.machine import MachineError, machine_failures, require_spare_capacity
from arena_tournament.launch.temporary import files_root, socket_root

__all__ = ["MARK_VARIABLE", "Janitor"]


class Janitor:
    """A janitor process, as its owner sees it.

    It has two private folders, which are usually the same: `folder` has a path fit for sockets, and
    `files` is for bots' files. `shared` is removed by the last janitor that has it.
    """

    def __init__(self, shared: Path | None = None) -> None:
        # gRPC and Ray start next, and they abort the process if they get no thread or file.
        require_spare_capacity()
        self.mark = secrets.token_hex(8)
        name = f"arena-{self.mark[:8]}"
        self.files, self.folder = files_root() / name, socket_root() / name
        arguments = [self.mark, str(shared or ""), *map(str, {self.folder, self.files})]
        with machine_failures(self.folder.parent):
            self._process = subprocess.Popen(
                [sys.executable, "-P", janitor_process.__file__, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                cwd="/",
                env={name: value for name, value in os.environ.items() if name != MARK_VARIABLE},
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stdout
        self._orders, self._replies = self._process.stdin, self._process.stdout
        # The janitor makes the folders, so that they never exist without it.
        reply = os.fsdecode(self._replies.readline()).strip()
        self._process.wait()
        if reply != "ready":
            self.close()
            raise MachineError(reply or "the process that cleans up after bots did not start")

    def watch_group(self, group: int) -> None:
        self._order(group)

    def forget_group(self, group: int) -> None:
        self._order(-group)

    def close(self) -> None:
        """Returns when all is cleaned up."""
        self._orders.close()
        self._replies.read()
        self._replies.close()

    def _order(self, number: int) -> None:
        with suppress(BrokenPipeError):
            self._orders.write(b"%d\n" % number)
