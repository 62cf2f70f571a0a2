"""Real Ray clusters on this machine."""

from contextlib import contextmanager

from testbed.processes import command_of, processes_in, short_folder
from testbed.two_nodes import two_nodes


@contextmanager
def cluster_of(*cpus):
    with short_folder() as nodes, two_nodes(nodes, cpus) as cluster:
        cluster.workers = lambda: [
            one for one in processes_in(nodes) if "ray::HostActor" in command_of(one)
        ]
        yield cluster
