"""A Ray cluster on this machine, confined as the embedded Ray is, whose nodes can be killed.

It runs in a process of its own, because Ray's settings cannot be undone. That process prints the
cluster's address and environment, and then obeys orders, each a line of JSON.
"""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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
        """Kills the node that was added last."""
        self._order("kill")

    def add_node(self, cpus: int = 1, **environment: str) -> None:
        self._order("add", cpus, environment)

    def occupy_head(self) -> None:
        """Takes all the head's CPUs, as another program on the cluster would."""
        self._order("occupy")

    def free_cpus(self) -> float:
        return float(self._order("free"))

    def pending_cpus(self) -> float:
        """Returns the demand that Ray itself reports to an autoscaler."""
        return float(self._order("pending"))

    def _order(self, *order: object) -> Any:
        print(json.dumps(order), file=self._orders, flush=True)
        return json.loads(self._replies.readline())


@contextmanager
def two_nodes(temporary_folder: Path, cpus: tuple[int, ...] = (1, 1)) -> Iterator[TwoNodes]:
    """Starts a node for each number of CPUs, the head first."""
    with subprocess.Popen(
        [sys.executable, "-P", __file__, *map(str, cpus)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=temporary_folder,
        env={**os.environ, "TMPDIR": str(temporary_folder)},
    ) as process:
        yield TwoNodes(process)


class _Cluster:
    """The cluster, in its own process. Its methods are the orders."""

    def __init__(self, head_cpus: int) -> None:
        import ray
        from ray.cluster_utils import Cluster

        self.cluster = Cluster(initialize_head=True, head_node_args=_node(head_cpus))
        self._head_cpus, self._added = head_cpus, []  # type: ignore[var-annotated]
        ray.init(self.cluster.address, log_to_driver=False, logging_level=logging.ERROR)

    def add(self, cpus: int, environment: dict[str, str]) -> None:
        self._added.append(self.cluster.add_node(**_node(cpus), env_vars=environment))

    def kill(self) -> None:
        self.cluster.remove_node(self._added.pop(), allow_graceful=False)

    def occupy(self) -> None:
        import ray

        head = {"ray.io/node-id": self.cluster.head_node.node_id}  # type: ignore[attr-defined]
        occupant: Any = ray.remote(type("Occupant", (), {}))
        self._occupant = occupant.options(num_cpus=self._head_cpus, label_selector=head).remote()
        ray.get(self._occupant.__ray_ready__.remote())

    def free(self) -> float:
        import ray

        return float(ray.available_resources().get("CPU", 0))

    def pending(self) -> float:
        from ray.autoscaler.v2.sdk import get_cluster_resource_state
        from ray.experimental.internal_kv import internal_kv_get_gcs_client

        state = get_cluster_resource_state(internal_kv_get_gcs_client())  # type: ignore[no-untyped-call]
        requests = state.pending_resource_requests
        return float(sum(one.count * one.request.resources_bundle["CPU"] for one in requests))


def _node(cpus: int) -> dict[str, Any]:
    return {
        "num_cpus": cpus,
        "num_gpus": 0,
        "resources": {"TPU": 0},
        "object_store_memory": OBJECT_STORE_BYTES,
        "include_dashboard": False,
    }


def _serve(head_cpus: int, *other_cpus: int) -> None:
    janitor = Janitor()
    os.environ[MARK_VARIABLE] = janitor.mark
    confine_ray(janitor.folder)
    import ray

    nodes = _Cluster(head_cpus)
    for cpus in other_cpus:
        nodes.add(cpus, {})
    environment = {name: value for name, value in os.environ.items() if name.startswith("RAY_")}
    print(json.dumps({"address": nodes.cluster.address, "environment": environment}), flush=True)
    for order, *arguments in map(json.loads, sys.stdin):
        print(json.dumps(getattr(nodes, order)(*arguments)), flush=True)
    ray.shutdown()
    nodes.cluster.shutdown()  # type: ignore[no-untyped-call]
    janitor.close()


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
