"""A Ray cluster on this machine, confined as the embedded Ray is, whose nodes can be killed.

It runs in a process of its own, because Ray's settings cannot be undone. That process prints the
cluster's address and environment, and then obeys the lines "kill" and "add".
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena_tournament.cluster.session import OBJECT_STORE_BYTES, confine_ray
from arena_tournament.launch.janitor import MARK_VARIABLE, Janitor


class TwoNodes:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self._orders, self._replies = process.stdin, process.stdout
        described = json.loads(self._replies.readline())
        self.address: str = described["address"]
        #: What a driver needs in order to join.
        self.environment: dict[str, str] = described["environment"]

    def kill_node(self) -> None:
        self._order("kill")

    def add_node(self) -> None:
        self._order("add")

    def _order(self, order: str) -> None:
        print(order, file=self._orders, flush=True)
        assert self._replies.readline() == "done\n"


@contextmanager
def two_nodes(temporary_folder: Path) -> Iterator[TwoNodes]:
    with subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=temporary_folder,
        env={**os.environ, "TMPDIR": str(temporary_folder)},
    ) as process:
        yield TwoNodes(process)


def _serve() -> None:
    janitor = Janitor()
    os.environ[MARK_VARIABLE] = janitor.mark
    confine_ray(janitor.folder)
    from ray.cluster_utils import Cluster

    node = {
        "num_cpus": 1,
        "num_gpus": 0,
        "resources": {"TPU": 0},
        "object_store_memory": OBJECT_STORE_BYTES,
        "include_dashboard": False,
    }
    cluster = Cluster(initialize_head=True, head_node_args=node)
    second = cluster.add_node(**node)  # type: ignore[arg-type]
    environment = {name: value for name, value in os.environ.items() if name.startswith("RAY_")}
    print(json.dumps({"address": cluster.address, "environment": environment}), flush=True)
    for order in sys.stdin:
        if order == "kill\n":
            cluster.remove_node(second, allow_graceful=False)
        else:
            second = cluster.add_node(**node)  # type: ignore[arg-type]
        print("done", flush=True)
    cluster.shutdown()  # type: ignore[no-untyped-call]
    janitor.close()


if __name__ == "__main__":
    _serve()
