"""The process of a ladder's site, which `process.serving_site` starts."""

import json
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena_tournament.model.errors import ArenaError

#: In seconds. A page waits this long for a refit's thread after each of its many reads.
_SWITCH_INTERVAL = 0.0002
_REFRESH_INTERVAL = 10


def _serve(
    listener: socket.socket,
    folder: str,
    hosts: list[str],
    proxies: list[str],
    tls_files: list[str] | None,
) -> None:
    # Imported only now, so that a ladder that dies meanwhile does not leave its port taken.
    from arena_tournament.web.app import make_site
    from arena_tournament.web.listener import run_on

    site = make_site(Path(folder), logs=False, human_matches=None, hosts=hosts, uploads=True)
    threading.Thread(target=_keep_fresh, args=site.state.caches, daemon=True).start()
    run_on(listener, site, proxies, tls_files)


def _keep_fresh(*caches: Any) -> None:
    """Reads the folder unasked, so that a first visitor neither waits nor gets old ratings."""
    while True:
        for cache in caches:
            with suppress(ArenaError):
                cache.current()
        time.sleep(_REFRESH_INTERVAL)


def _end_with_the_ladder() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    # Ray leaves signals blocked in the process that starts the site again.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    threading.Thread(target=_end_with_the_ladder, daemon=True).start()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    _serve(socket.socket(fileno=int(sys.argv[1])), **json.loads(sys.argv[2]))
