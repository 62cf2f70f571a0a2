"""How many matches a second the driver and the store take, from workers that need no time."""

import asyncio
import pickle
import random
import time
from functools import cache
from pathlib import Path

from arena_games.match import Match
from arena_games.registry import game_class
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.league import Board, Entry, League
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.run.league_run import LeagueRun
from arena_tournament.store.packing import pack
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter

_SECONDS_A_MATCH = 0.0005


@cache
def _pickled_result(count: int) -> bytes:
    rng, game, matches = random.Random(count), game_class("hanamikoji")(), []
    for _ in range(count):
        match = Match(game, rng.randbytes(16))
        while not match.over:
            match.play(rng.randrange(len(match.legal_actions)))
        seats = (PlayedSeat(0, 11, 0.0, 0), PlayedSeat(1, 11, 0.0, 0))
        matches.append(PlayedMatch(rng.randbytes(8).hex(), "0" * 16, seats, match.record()))
    seconds = count * _SECONDS_A_MATCH
    return pickle.dumps(BlockResult(pack(matches), None, seconds, (seconds / 4,) * 2, 0, {}))


class SimulatedWorkers:
    """Workers that take no time. Blocks and results are pickled as by Ray, but stay in process."""

    cores: frozenset[int] = frozenset()

    def __init__(self, count: int) -> None:
        self._count, self._free = count, asyncio.Semaphore(count)

    def __len__(self) -> int:
        return self._count

    async def acquire(self) -> "SimulatedWorkers":
        await self._free.acquire()
        return self

    def release(self, worker: object) -> None:
        self._free.release()

    async def dismiss_bots(self) -> list[dict[str, str]]:
        return []

    async def play(self, block: Block) -> BlockResult:
        pickle.dumps(block)
        result: BlockResult = pickle.loads(_pickled_result(len(block.numbers)))
        return result


def driver_rate(folder: Path, bots: int = 100, deals: int = 50) -> float:
    entries = tuple(Entry(f"bot-{number}", builtin="random") for number in range(bots))
    board = Board("hanamikoji", "hanamikoji", tuple(entry.name for entry in entries), deals=deals)
    _pickled_result(2 * deals)
    started = time.monotonic()
    with StoreWriter(folder, "simulated") as store:
        run = LeagueRun(League("simulated", (board,), entries), store, None)
        asyncio.run(run.play(SimulatedWorkers(100)))
    seconds = time.monotonic() - started
    with Results(folder) as results:
        assert results.complete
        return results.progress[board.name].played / seconds
