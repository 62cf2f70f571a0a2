"""Keeps a contest's site running beside its ladder.

The site has a process of its own. Its pages then never hold up the referee, and it can read the
store as other commands do. The two share only the results folder.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena_tournament.launch.thread_limits import thread_limits
from arena_tournament.remote.certificates import site_files
from arena_tournament.store.contest_database import CONTEST_FOLDER, ContestDatabase
from arena_tournament.text.terminal import notify
from arena_tournament.web.contest.address import SiteAddress
from arena_tournament.web.listener import LAST_REQUESTS_TIME, listen_on

_PAUSE_BEFORE_RESTART = 1


@contextmanager
def serving_site(folder: Path, address: SiteAddress) -> Iterator[str]:
    """Serves the folder's contest meanwhile. Prints the site's address, and yields it."""
    contest = ContestDatabase(folder)
    files = site_files(address.endpoint, folder / CONTEST_FOLDER / "tls")
    with listen_on(*address.endpoint.listen) as listener:
        url = address.opened_at(listener.getsockname()[1])
        contest.remember("address", url)
        settings = {
            "folder": str(folder.absolute()),
            "hosts": address.hosts,
            "proxies": address.proxies,
            "tls_files": files and [str(file.absolute()) for file in files],
        }
        site = _SiteProcess(listener, json.dumps(settings))
        try:
            if files and address.endpoint.self_signed:
                notify(f"Browsers will warn of this self-signed certificate: {files[0]}")
            print(f"{url}/", flush=True)
            yield url
        finally:
            site.stop()


class _SiteProcess:
    """The site's process, which is started again if it dies. Requests wait at the socket."""

    def __init__(self, listener: socket.socket, settings: str) -> None:
        self._socket, self._settings = listener.fileno(), settings
        self._stopping, self._lock = threading.Event(), threading.Lock()
        self._process = self._start()
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
        with self._process as process:
            process.terminate()
            try:
                process.wait(LAST_REQUESTS_TIME + 3)
            except subprocess.TimeoutExpired:
                process.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        module = "arena_tournament.web.contest.serving"
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(self._socket), self._settings],
            # It ends when this pipe closes, however the ladder ends.
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            # A refit's spare threads would only spin, on the cores that the bots need.
            env=os.environ | thread_limits(1),
            pass_fds=[self._socket],
            start_new_session=True,
        )

    def _watch(self) -> None:
        while True:
            status = self._process.wait()
            if self._stopping.wait(_PAUSE_BEFORE_RESTART):
                return
            notify(f"warning: the site ended with status {status}, and is started again.")
            with self._lock, self._process:
                try:
                    if not self._stopping.is_set():
                        self._process = self._start()
                except OSError as error:
                    notify(f"warning: the site could not be started: {error.strerror}.")
