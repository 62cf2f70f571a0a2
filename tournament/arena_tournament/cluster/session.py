"""Starts a private Ray on this machine, or joins the organiser's cluster."""

import logging
import os
import secrets
import signal
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from arena_tournament.cluster.ray_processes import START_SECONDS, keep_logs, starting_with_care
from arena_tournament.launch.janitor import MARK_VARIABLE, Janitor
from arena_tournament.model.errors import ArenaError

#: The one version that is known to stay off the network under `confine_ray`.
_CONFINED_VERSION = "2.61"
OBJECT_STORE_BYTES = 80 * 2**20
#: One for the process, because Ray remembers the first that it reads.
_TOKEN = secrets.token_hex(32)
#: What a Ray job tells its program: the cluster, and the job's settings.
ADDRESS_VARIABLE, JOB_VARIABLE = "RAY_ADDRESS", "RAY_JOB_CONFIG_JSON_ENV_VAR"
#: These would make a private Ray reach out to another.
_FOREIGN_VARIABLES = (ADDRESS_VARIABLE, JOB_VARIABLE, "RAY_REDIS_ADDRESS")


class NoRayError(ArenaError):
    """A private Ray cannot be had. Nothing has been played on it."""


class RayStartError(NoRayError):
    """Ray's processes did not come up, which may go better next time."""


def confine_ray(temporary_folder: Path) -> None:
    """Makes every Ray started from here listen on loopback only, and contact nothing.

    By default Ray listens on every interface, and its dashboard process queries cloud metadata
    addresses even when both the dashboard and usage statistics are switched off.
    """
    if "ray" in sys.modules and not _is_confined():
        raise NoRayError(
            "a private Ray cannot be kept off the network in a process that has imported Ray"
        )
    for name in _FOREIGN_VARIABLES:
        os.environ.pop(name, None)
    os.environ.update(
        # Despite its name, this means "loopback only" on Linux too.
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        RAY_USAGE_STATS_ENABLED="0",
        RAY_ENABLE_UV_RUN_RUNTIME_ENV="0",
        RAY_ENABLE_AUTO_CONNECT="0",
        RAY_AUTH_MODE="token",
        RAY_AUTH_TOKEN=_TOKEN,
        RAY_worker_niceness="0",
        # The monitor would kill the largest worker, which is a referee and never a bot.
        RAY_memory_monitor_refresh_ms="0",
        # There is no agent to take reports, and what stands in for one reads this pipe.
        RAY_enable_metrics_collection="0",
        RAY_task_events_report_interval_ms="0",
        RAY_enable_pipe_based_agent_to_parent_health_check="1",
        # Each process would log its statistics once a minute, and a ladder runs for weeks.
        RAY_event_stats_print_interval_ms=str(24 * 3600 * 1000),
        RAY_worker_register_timeout_seconds=str(START_SECONDS),
        # The raylet dials its own object store before that listens, and would sleep for a second.
        RAY_raylet_client_connect_timeout_milliseconds="10",
        RAY_raylet_client_num_connect_attempts=str(START_SECONDS * 100),
        RAY_TMPDIR=str(temporary_folder),
    )
    if _is_confined():
        return
    try:
        from ray._private import services
        from ray._private.node import Node
    except Exception as error:
        raise NoRayError(f"Ray cannot be imported ({error})") from error

    if not (hasattr(Node, "start_api_server") and hasattr(services, "start_ray_process")):
        raise NoRayError("this version of Ray cannot be kept off the network")
    services.start_ray_process = starting_with_care(services.start_ray_process)
    Node.start_api_server = _start_nothing  # type: ignore[method-assign]
    # Each takes 50 MB, and a private Ray neither scales nor shows its workers' output.
    Node.start_monitor = Node.start_log_monitor = _start_nothing  # type: ignore[method-assign]


def _start_nothing(*arguments: object, **keywords: object) -> None:
    """Stands in for the start of one of Ray's processes."""


def _is_confined() -> bool:
    node = sys.modules.get("ray._private.node")
    return node is not None and getattr(node.Node, "start_api_server", None) is _start_nothing


def _installed_version() -> str | None:
    try:
        return version("ray") if find_spec("ray") else None
    except PackageNotFoundError:
        return None


@contextmanager
def embedded_ray(cores: int) -> Iterator[None]:
    """Runs a private Ray, or raises `NoRayError`. Call it on the main thread.

    If a `RayStartError` passes through it, Ray's logs are kept, and the error says where.
    """
    if not (installed := _installed_version()):
        raise NoRayError("Ray is not installed")
    if not installed.startswith(f"{_CONFINED_VERSION}."):
        raise NoRayError(
            f"Ray {installed} is installed, and a private Ray needs {_CONFINED_VERSION}"
        )
    janitor, environment = Janitor(), dict(os.environ)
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
    except RayStartError as error:
        log = keep_logs(janitor.folder, traceback.format_exc())
        place = f"; its log is {log}" if log else ""
        raise RayStartError(f"Ray did not start ({error}{place})") from error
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
    if not _installed_version():
        raise ArenaError(f"cannot join the Ray cluster at {address}: Ray is not installed")
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    with _connected(address=address):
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

    with ExitStack() as session:
        session.enter_context(_without_rays_reports())
        session.callback(ray.shutdown)
        on_terminate = signal.getsignal(signal.SIGTERM)
        try:
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                ray.init(log_to_driver=False, logging_level=logging.ERROR, **options)  # type: ignore[arg-type]
        except Exception as error:
            if options["address"] == "local":
                raise RayStartError(str(error).strip().partition("\n")[0]) from error
            raise ArenaError(f"cannot join the Ray cluster: {error}") from error
        finally:
            signal.signal(signal.SIGTERM, on_terminate)
        yield
