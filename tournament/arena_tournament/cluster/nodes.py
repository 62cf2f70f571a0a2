"""What is known of a cluster's nodes: which are alive, which are full and which are left out."""

from collections import Counter
from collections.abc import Iterable

import ray

from arena_tournament.model.errors import ArenaError
from arena_tournament.text.terminal import notify

_MOST_FAILED_STARTS = 3
_NODE_LABEL = "ray.io/node-id"


class Nodes:
    """The nodes, for workers of `cores` each. Ray chooses among those that are not ruled out."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        #: For each node that is alive, how many workers its CPUs would hold.
        self.places: dict[str, int] = {}
        #: The same by the node's own count, which is less if Ray counts a core's threads.
        self.room: dict[str, int] = {}
        self._failed_starts: Counter[str] = Counter()
        self._last_failure = ""

    def survey(self) -> None:
        self.places = {
            node["NodeID"]: int(node["Resources"].get("CPU", 0) // self._cores)
            for node in ray.nodes()  # type: ignore[no-untyped-call]
            if node["Alive"]
        }

    def require_usable(self) -> None:
        """Raises if there are nodes of the right size, and each is left out."""
        fit = [node for node, places in self.places.items() if places]
        if (fit and all(map(self._is_left_out, fit))) or self._is_left_out(""):
            raise ArenaError(f"no node can run a worker: {self._last_failure}")

    def selector(self, taken: Iterable[str]) -> dict[str, str]:
        """Returns the labels for a new worker, given the node of each that is there."""
        counts = Counter(taken)
        ruled_out = [
            node
            for node, places in self.places.items()
            if self._is_left_out(node) or self.room.get(node, places) <= counts[node] < places
        ]
        return {_NODE_LABEL: f"!in({','.join(ruled_out)})"} if ruled_out else {}

    def note_start(self, node: str) -> None:
        del self._failed_starts[node], self._failed_starts[""]

    def note_failure(self, node: str, cause: str) -> None:
        """Counts a start that failed. `node` is empty if it is not known."""
        self._last_failure = cause
        self._failed_starts[node] += 1
        if node and self._failed_starts[node] == _MOST_FAILED_STARTS and len(self.places) > 1:
            notify(f"Node {node[:8]} is left out: {cause}")

    def _is_left_out(self, node: str) -> bool:
        return self._failed_starts[node] >= _MOST_FAILED_STARTS
