"""Starts a private Ray on this machine, or joins the organiser's cluster."""

import logging
import os
import secrets
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena_tournament.launch.janitor import MARK_VARIABLE, Janitor
from arena_tournament.model.errors import ArenaError

OBJECT_STORE_BYTES = 80 * 2**20


def confine_ray(temporary_folder: Path) -> None:
    """Makes every Ray started from here listen on loopback only, and contact nothing.

    By default Ray listens on every interface, and its dashboard process queries cloud metadata
    addresses even when both the dashboard and usage statistics are switched off.
    """
    if "ray" in sys.modules:
        raise RuntimeError("Ray reads these settings when it is imported, and it already is")
    os.environ.update(
        # Despite its name, this means "loopback only" on Linux too.
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        RAY_USAGE_STATS_ENABLED="0",
        RAY_ENABLE_UV_RUN_RUNTIME_ENV="0",
        RAY_ENABLE_AUTO_CONNECT="0",
        RAY_AUTH_MODE="token",
        RAY_AUTH_TOKEN=secrets.token_hex(32),
        RAY_worker_niceness="0",
        RAY_TMPDIR=str(temporary_folder),
    )
    from ray._private.node import Node

    if not callable(getattr(Node, "start_api_server", None)):
        raise ArenaError("this version of Ray cannot be kept off the network; install ray 2.61")
    Node.start_api_server = lambda *arguments, **keywords: None  # type: ignore[method-assign]


@contextmanager
def embedded_ray(cores: int) -> Iterator[None]:
    """Call it on the main thread, once in a process."""
    janitor = Janitor()
    try:
        os.environ[MARK_VARIABLE] = janitor.mark
        confine_ray(janitor.folder)
        with _connected(
            address="local",
            include_dashboard=False,
            num_cpus=cores,
            # Given, or Ray would probe for them, and for TPUs over the network.
            num_gpus=0,
            resources={"TPU": 0},
            object_store_memory=OBJECT_STORE_BYTES,
        ):
            yield
    finally:
        janitor.close()


@contextmanager
def joined_ray(address: str) -> Iterator[None]:
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    with _connected(address=address):
        yield


@contextmanager
def _connected(**options: object) -> Iterator[None]:
    import ray

    on_terminate = signal.getsignal(signal.SIGTERM)
    try:
        try:
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                ray.init(log_to_driver=False, logging_level=logging.ERROR, **options)  # type: ignore[arg-type]
        except Exception as error:
            place = "start Ray" if options["address"] == "local" else "join the Ray cluster"
            raise ArenaError(f"cannot {place}: {error}") from error
        signal.signal(signal.SIGTERM, on_terminate)
        yield
    finally:
        ray.shutdown()
