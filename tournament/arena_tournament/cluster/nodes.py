"""What is known of a cluster's nodes: which are alive, which are full and which are left out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from typing import Any

from arena_tournament.model.errors import ArenaError
from arena_tournament.text.terminal import notify

_MOST_FAILED_STARTS = 3
#: A full disk or a lack of processes may pass, and a ladder runs for weeks.
_SECONDS_LEFT_OUT = 600.0
_NODE_LABEL = "ray.io/node-id"


def selector_without(nodes: Set[str]) -> dict[str, str]:
    """Returns the labels with which Ray puts an actor on any other node."""
    return {_NODE_LABEL: f"!in({','.join(sorted(nodes))})"} if nodes else {}


class Nodes:
    """The nodes, for workers of `cores` each. Ray chooses among those that are not ruled out."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        #: For each node that is alive, how many workers its CPUs would hold.
        self.places: dict[str, int] = {}
        #: The same by the node's own count, which is less if Ray counts a core's threads.
        self.room: dict[str, int] = {}
        self._failed_starts: Counter[str] = Counter()
        self._left_out_until: dict[str, float] = {}
        self._untold: dict[str, str] = {}
        self._last_failure = ""

    def survey(self, nodes: Iterable[Mapping[str, Any]], now: float) -> None:
        """Takes what `ray.nodes` returns."""
        self.places = {
            node["NodeID"]: int(node["Resources"].get("CPU", 0) // self._cores)
            for node in nodes
            if node["Alive"]
        }
        self._left_out_until = {n: end for n, end in self._left_out_until.items() if end > now}

    def require_usable(self) -> None:
        """Raises if there are nodes of the right size, and each is left out."""
        fit = {node for node, places in self.places.items() if places}
        if (fit and fit <= self._left_out_until.keys()) or "" in self._left_out_until:
            raise ArenaError(f"no node can run a worker: {self._last_failure}")

    def ruled_out(self, taken: Iterable[str]) -> frozenset[str]:
        """Returns the nodes that a new worker must avoid, given the node of each that is there."""
        counts = Counter(taken)
        return frozenset(
            node
            for node, places in self.places.items()
            if node in self._left_out_until or self.room.get(node, places) <= counts[node] < places
        )

    def note_start(self, node: str) -> None:
        for one in (node, ""):
            del self._failed_starts[one]
            self._left_out_until.pop(one, None)

    def note_failure(self, node: str, cause: str, now: float) -> None:
        """Counts a start that failed. `node` is empty if it is not known."""
        self._last_failure = cause
        self._failed_starts[node] += 1
        if self._failed_starts[node] >= _MOST_FAILED_STARTS:
            self._left_out_until[node] = now + _SECONDS_LEFT_OUT
        if node and self._failed_starts[node] == _MOST_FAILED_STARTS:
            self._untold[node] = cause

    def tell_of_failures(self, playing: Set[str]) -> None:
        """Names the nodes that are newly left out, given those that have a worker.

        If the only node has none, the error of `require_usable` says it all.
        """
        while self._untold and (playing or len(self.places) > 1):
            node, cause = self._untold.popitem()
            what = "can start no more workers" if node in playing else "is left out"
            notify(f"Node {node[:8]} {what}: {cause}")
