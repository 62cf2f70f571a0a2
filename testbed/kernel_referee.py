"""Referees the same blocks with the kernels on and off, and compares what is sent and stored."""

import asyncio
import os
from collections.abc import Callable
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from arena_games.game import AnyGame
from arena_games.kernel.build import KERNELS_VARIABLE
from arena_proto.v1 import arena_pb2
from arena_server.clock import Clocks
from arena_server.connection import Connection, Reply
from arena_server.player import Player
from arena_tournament.hosting.bots import conditions_of
from arena_tournament.hosting.lanes import Lanes
from arena_tournament.model.block import Block
from arena_tournament.model.league import Board, Settings
from arena_tournament.model.match import PackedBlock
from testbed.kernels import loaded_kernel, random_game

_DEALS_A_BLOCK = 12
_CLOCKS = Clocks(1.0, 0.5)
#: Its sums are exact, in whatever order they are made.
_SECONDS_A_TURN = 2.0**-12
_MISDEEDS = ("error", "no index", "bad index", "late", "dies", "thinks")


class Compared(NamedTuple):
    matches: int
    faults: int
    bytes_sent: int


class _ScriptedConnection(Connection):
    """Answers by each turn's seed, and misbehaves in one turn of `rarity`. Keeps what is sent."""

    def __init__(self, sent: list[bytes], rarity: int) -> None:
        super().__init__(arena_pb2.Hello(max_batch=1024))
        self._sent, self._rarity = sent, rarity

    def flush(self) -> None:
        super().flush()
        self._keep_unsent()

    async def ask(
        self, turns: bytes, turn_ids: range, limit: float | None, on_thinking: Callable[[], None]
    ) -> Reply:
        self._send(turns)
        self._keep_unsent()
        moves, seconds = [], len(turn_ids) * _SECONDS_A_TURN
        for turn in arena_pb2.PlayResponse.FromString(turns).turns:
            misdeed, roll = divmod(turn.seed, self._rarity)
            move = arena_pb2.Move(action_index=turn.seed % turn.action_count)
            match None if roll else _MISDEEDS[misdeed % len(_MISDEEDS)]:
                case "error":
                    move.error = "it went wrong"
                case "no index":
                    move.Clear()
                case "bad index":
                    move.action_index = turn.action_count
                case "late":
                    seconds = 9.0
                case "thinks":
                    seconds = 1.25
                case "dies":
                    self.close()
            moves.append(move)
        in_time = not self.closed.is_set() and seconds <= (limit or seconds)
        return Reply(moves if in_time else None, seconds)

    def _keep_unsent(self) -> None:
        self._sent += self._unsent
        self._unsent.clear()
        self._unsent_bytes = 0


class _ScriptedPlayer(Player):
    def __init__(self, rarity: int) -> None:
        super().__init__(_CLOCKS)
        self.sent: list[bytes] = []
        self._rarity = rarity

    async def connect(self) -> Connection:
        self.connection = _ScriptedConnection(self.sent, self._rarity)
        return self.connection

    async def abandon(self) -> str:
        self.connection = None
        return "died"


def compare_referees(name: str, matches: int, seed: int) -> Compared:
    """Plays at least so many matches both ways. Raises `AssertionError` at the first difference."""
    loaded_kernel(name)
    rng, total = Random(seed), Compared(0, 0, 0)
    while total.matches < matches:
        block, rarity = _random_block(random_game(name, rng), rng), rng.choice((60, 400, 2**32))
        sent, packed, faults = with_kernel = asyncio.run(_referee(block, rarity, "1"))
        if with_kernel != asyncio.run(_referee(block, rarity, "0")):
            raise AssertionError(
                f"the kernel makes a difference to {block}, at a rarity of {rarity}"
            )
        size = sum(len(message) for messages in sent for message in messages)
        total = Compared(
            total.matches + packed.matches, total.faults + faults, total.bytes_sent + size
        )
    return total


def _random_block(game: AnyGame, rng: Random) -> Block:
    board = Board(game.name, game.name, (), game.players, options=dict(game.options))
    conditions = conditions_of(board, Settings(paired=rng.random() < 0.5), "seed")
    numbers = range(_DEALS_A_BLOCK * game.players)
    return Block(conditions, (), rng.randbytes(32), numbers, rng.choice((1, 4, 1024)), budget=None)


async def _referee(
    block: Block, rarity: int, kernels: str
) -> tuple[list[list[bytes]], PackedBlock, int]:
    lanes = Lanes(block)
    players = [_ScriptedPlayer(rarity) for _ in range(block.conditions.players)]
    with (
        patch.dict(os.environ, {KERNELS_VARIABLE: kernels}),
        patch("arena_server.table.time", return_value=0.0),
    ):
        for lane in range(lanes.count):
            await lanes.play(lane, players)
    faults = sum(len(match.record.faults) for match in lanes.faulted())
    return [player.sent for player in players], lanes.packed(), faults
