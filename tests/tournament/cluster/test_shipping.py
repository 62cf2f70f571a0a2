"""Snapshots on their way to nodes."""

import asyncio
from types import SimpleNamespace

import pytest

from arena_tournament.cluster import shipping
from arena_tournament.cluster.shipping import Shipping

CONTENT = b"ten bytes."


class Node:
    """Stands in for the actors of one node. Each piece waits for `arrival`."""

    def __init__(self, arrival):
        self.received, self._whole, self._arrival = b"", set(), arrival
        self.has_snapshot = SimpleNamespace(remote=self._has)
        self.receive_snapshot = SimpleNamespace(remote=self._receive)

    async def _has(self, snapshot):
        return snapshot in self._whole

    async def _receive(self, snapshot, piece, offset, last):
        await self._arrival()
        self.received += piece
        if last:
            self._whole.add(snapshot)


def test_nodes_get_a_snapshot_side_by_side_and_once_each(tmp_path, monkeypatch):
    monkeypatch.setattr(shipping, "_PIECE_BYTES", 4)
    (tmp_path / "bot.tar").write_bytes(CONTENT)
    stored = []

    async def main():
        # No piece arrives until one is on its way to every node.
        together = asyncio.Barrier(3)
        nodes = {name: Node(together.wait) for name in "abc"}
        sender = Shipping(tmp_path, lambda piece: stored.append(piece) or piece)
        two_workers_each = [*nodes.items()] * 2
        async with asyncio.timeout(60):
            await asyncio.gather(*(sender.ship(["bot"], one, n) for n, one in two_workers_each))
        return [node.received for node in nodes.values()]

    assert asyncio.run(main()) == [CONTENT] * 3
    assert b"".join(stored) == CONTENT


def test_a_snapshot_that_is_gone_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        asyncio.run(Shipping(tmp_path, bytes).ship(["bot"], Node(None), "a"))
