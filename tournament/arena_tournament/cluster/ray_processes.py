"""Starts the two servers of a private Ray: without its agents, and with patience."""

import os
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from arena_tournament.launch.temporary import files_root
from arena_tournament.model.errors import ArenaError

#: Ray gives its agents 15 s and its servers 30 s, which a busy machine overruns.
START_SECONDS = 120
_POLL = 0.01
#: Ray's own value for a service that is not there. Given a port, the raylet waits for no agent.
_NO_PORT = "-1"
_AGENTS_PORTS = (
    "--metrics-agent-port",
    "--metrics_export_port",
    "--dashboard_agent_listen_port",
    "--runtime_env_agent_port",
)
_AGENTS_COMMANDS = ("--dashboard_agent_command", "--runtime_env_agent_command")
#: It lives as long as the pipe from the raylet does, and ignores the flags that are added to it.
_STAND_IN = '/bin/sh -c "read line" agent'
_LOG_BYTES = 2**16


def starting_with_care(start: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps Ray's `start_ray_process`, so that it returns when the server is up or has failed."""

    def start_server(command: list[str], kind: str, **options: Any) -> Any:
        flags = dict(word.partition("=")[::2] for word in command[1:])
        if kind == "raylet":
            command, is_up = _without_agents(command), partial(_has_registered, flags)
        elif kind == "gcs_server":
            is_up = partial(_has_port, flags)
        else:
            return start(command, kind, **options)
        server, deadline = start(command, kind, **options), time.monotonic() + START_SECONDS
        while not is_up():
            if (status := server.process.poll()) is not None:
                raise ArenaError(f"its {kind} exited with status {status}")
            if time.monotonic() > deadline:
                raise ArenaError(f"its {kind} was not up after {START_SECONDS} s")
            time.sleep(_POLL)
        return server

    return start_server


def _has_port(flags: Mapping[str, str]) -> bool:
    return Path(flags["--session-dir"], f"gcs_server_port_{flags['--node-id']}").exists()


def _has_registered(flags: Mapping[str, str]) -> bool:
    from ray._private.services import get_node

    if not os.path.exists(flags["--raylet_socket_name"]):
        return False
    try:
        get_node(flags["--gcs-address"], flags["--node_id"])  # type: ignore[no-untyped-call]
    except RuntimeError:
        return False
    return True


def _without_agents(command: Sequence[str]) -> list[str]:
    """Replaces the agents for the dashboard and for runtime environments, which we never use.

    The raylet must have two such children, and exits with either.
    """
    flags = dict.fromkeys(_AGENTS_PORTS, _NO_PORT) | dict.fromkeys(_AGENTS_COMMANDS, _STAND_IN)
    kept = [word for word in command if word.partition("=")[0] not in flags]
    return kept + [f"{flag}={value}" for flag, value in flags.items()]


def keep_logs(ray_folder: Path, heading: str) -> Path | None:
    """Copies the ends of Ray's logs into one file that outlasts the run, if there is room."""
    try:
        with tempfile.NamedTemporaryFile(
            prefix="arena-ray-", suffix=".log", dir=files_root(), delete=False
        ) as kept:
            kept.write(heading.encode(errors="replace"))
            for log in sorted(ray_folder.glob("ray/session_2*/logs/*")):
                if log.is_file() and (end := log.read_bytes()[-_LOG_BYTES:]):
                    kept.write(b"\n==> %s <==\n%s" % (os.fsencode(log.name), end))
    except (OSError, ArenaError):
        return None
    return Path(kept.name)
