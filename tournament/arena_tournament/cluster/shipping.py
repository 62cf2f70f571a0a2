"""Sends bots' snapshots to the nodes that turn out to need them, all side by side."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

_PIECE_BYTES = 4 * 2**20
#: So many pieces stay in Ray's object store, where a node can fetch one from any that has it.
_SHARED_PIECES = 4
#: Few enough that their pieces fit into a small object store.
_AT_ONCE_TO_A_NODE = 4


class Shipping:
    """The snapshots in `archives`, which may also appear while the workers play.

    `put` stores a piece where the nodes can fetch it, as `ray.put` does.
    """

    def __init__(self, archives: Path, put: Callable[[bytes], Any]) -> None:
        self._archives, self._put = archives, put
        self._locks = WeakValueDictionary[tuple[str, str], asyncio.Lock]()
        self._turns = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(_AT_ONCE_TO_A_NODE)
        )
        self._piece = lru_cache(_SHARED_PIECES)(self._put_piece)

    async def ship(self, snapshots: Iterable[str], actor: Any, node: str) -> None:
        """Returns when the actor's node has them all. Raises the first failure."""
        sendings = (self._ship(snapshot, actor, node) for snapshot in snapshots)
        for failure in await asyncio.gather(*sendings, return_exceptions=True):
            if failure is not None:
                raise failure

    async def _ship(self, snapshot: str, actor: Any, node: str) -> None:
        # The node's other workers wait, and then find the snapshot there.
        async with self._locks.setdefault((node, snapshot), asyncio.Lock()), self._turns[node]:
            if await actor.has_snapshot.remote(snapshot):
                return
            size = self._archive(snapshot).stat().st_size
            for offset in range(0, size, _PIECE_BYTES):
                piece, last = self._piece(snapshot, offset), offset + _PIECE_BYTES >= size
                await actor.receive_snapshot.remote(snapshot, piece, offset, last)

    def _put_piece(self, snapshot: str, offset: int) -> Any:
        with self._archive(snapshot).open("rb") as archive:
            archive.seek(offset)
            return self._put(archive.read(_PIECE_BYTES))

    def _archive(self, snapshot: str) -> Path:
        return self._archives / f"{snapshot}.tar"
