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
#: One for the process, because Ray remembers the first that it reads.
_TOKEN = secrets.token_hex(32)


def confine_ray(temporary_folder: Path) -> None:
    """Makes every Ray started from here listen on loopback only, and contact nothing.

    By default Ray listens on every interface, and its dashboard process queries cloud metadata
    addresses even when both the dashboard and usage statistics are switched off.
    """
    if "ray" in sys.modules and not _is_confined():
        raise ArenaError(
            "a private Ray cannot be kept off the network in a process that has already imported "
            "Ray; run the league in a process of its own, or on a cluster's address"
        )
    os.environ.update(
        # Despite its name, this means "loopback only" on Linux too.
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        RAY_USAGE_STATS_ENABLED="0",
        RAY_ENABLE_UV_RUN_RUNTIME_ENV="0",
        RAY_ENABLE_AUTO_CONNECT="0",
        RAY_AUTH_MODE="token",
        RAY_AUTH_TOKEN=_TOKEN,
        RAY_worker_niceness="0",
        RAY_TMPDIR=str(temporary_folder),
    )
    from ray._private.node import Node

    if not callable(getattr(Node, "start_api_server", None)):
        raise ArenaError("this version of Ray cannot be kept off the network; install ray 2.61")
    Node.start_api_server = _start_nothing  # type: ignore[method-assign]
    # Each takes 50 MB, and a private Ray neither scales nor shows its workers' output.
    Node.start_monitor = Node.start_log_monitor = _start_nothing  # type: ignore[method-assign]


def _start_nothing(*arguments: object, **keywords: object) -> None:
    """Stands in for the start of one of Ray's processes."""


def _is_confined() -> bool:
    node = sys.modules.get("ray._private.node")
    return node is not None and getattr(node.Node, "start_api_server", None) is _start_nothing


@contextmanager
def embedded_ray(cores: int) -> Iterator[None]:
    """Runs a private Ray. Call it on the main thread."""
    janitor, environment = Janitor(), dict(os.environ)
    try:
        os.environ[MARK_VARIABLE] = janitor.mark
        confine_ray(janitor.folder)
        with (
            _without_rays_reports(),
            _connected(
                address="local",
                include_dashboard=False,
                num_cpus=cores,
                # Given, or Ray would probe for them, and for TPUs over the network.
                num_gpus=0,
                resources={"TPU": 0},
                object_store_memory=OBJECT_STORE_BYTES,
            ),
        ):
            yield
    finally:
        janitor.close()
        # A script goes on, and what it starts later must not inherit Ray's token.
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)


@contextmanager
def joined_ray(address: str) -> Iterator[None]:
    if _is_confined():
        raise ArenaError("a process that has run a private Ray cannot join a cluster afterwards")
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    with _without_rays_reports(), _connected(address=address):
        yield


@contextmanager
def _without_rays_reports() -> Iterator[None]:
    """Drops what Ray prints when a worker or a node dies, which the driver says in a line."""
    from ray._private import worker

    printer = worker.print_to_stdstream
    worker.print_to_stdstream = lambda *arguments, **keywords: None
    try:
        yield
    finally:
        worker.print_to_stdstream = printer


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
