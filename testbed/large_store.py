"""Makes up a large league and stores it.

Playing a million matches takes too long, so each is a copy of one of a few that were played at
random. They replay and verify. Bots are seated in them so that the stronger tend to finish ahead.
"""

import math
import random
import zlib
from pathlib import Path

import numpy as np

from arena_games.match import Match
from arena_games.registry import game_class
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.league import Board
from arena_tournament.model.match import PackedBlock, PlayedMatch, PlayedSeat
from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.model.table import Table
from arena_tournament.model.version import BotVersion
from arena_tournament.schedule.tables import choose_tables
from arena_tournament.store.packing import SEAT, pack
from arena_tournament.store.writer import StoreWriter

_SAMPLES = 4
_DEALS_A_BLOCK = 50
_FEWEST_DEALS = 5
_MOST_TABLES = 20_000


def write_large_store(
    folder: Path, matches: int, bots: int, game: str = "hanamikoji", players: int = 2
) -> Path:
    """Writes a complete league of at least `matches`, rounded up to the same deals at each table.

    The bots are bot-0000, bot-0001 and so on, from the strongest down over 800 Elo.
    """
    names = tuple(f"bot-{number:04}" for number in range(bots))
    strength = dict(zip(names, np.linspace(800, 0, bots) * math.log(10) / 400, strict=True))
    wanted = min(_MOST_TABLES, math.ceil(matches / players / _FEWEST_DEALS))
    tables = choose_tables(Board(game, game, names, players, tables=wanted))
    deals = math.ceil(matches / players / len(tables))
    version = game_class(game).rules_version
    conditions = Conditions(game, game, version, players, {}, 1.0, 5.0, 2**31, True, False, "")
    versions = tuple(BotVersion(name, "0" * 16) for name in names)
    plan = Plan("Made-up league", (BoardPlan(conditions, versions, deals, len(tables)),))
    blocks = MadeUpBlocks(conditions, strength)
    with StoreWriter(folder, plan.name) as writer:
        for table, table_id in writer.set_plan(plan, {game: tables})[game].items():
            writer.add_blocks(
                [
                    (
                        table_id,
                        n * players,
                        True,
                        blocks.make(table, min(_DEALS_A_BLOCK, deals - n)),
                    )
                    for n in range(0, deals, _DEALS_A_BLOCK)
                ]
            )
    return folder


class MadeUpBlocks:
    """Makes up blocks. Those of one size share their moves, and differ in ids and seating."""

    def __init__(self, conditions: Conditions, strength: dict[str, float]) -> None:
        self._players = conditions.players
        self._strength = strength
        self._samples = [_random_match(conditions, seed) for seed in range(_SAMPLES)]
        self._packed: dict[int, PackedBlock] = {}
        self._rng = np.random.default_rng(0)
        self._ids_used = 0

    def make(self, table: Table, deals: int) -> PackedBlock:
        count = deals * self._players
        if count not in self._packed:
            block = pack([self._samples[n // self._players % _SAMPLES] for n in range(count)])
            smaller = zlib.compress(zlib.decompress(block.moves), 9)
            self._packed[count] = block._replace(moves=smaller)
        block = self._packed[count]
        seats = np.frombuffer(block.seats, np.uint8).reshape(count, self._players, SEAT.size).copy()
        slots, ranks = seats[:, :, 0], seats[:, :, 1]
        form = self._rng.gumbel([self._strength[bot] for bot in table], size=slots.shape)
        np.put_along_axis(slots, ranks.argsort(axis=1), (-form).argsort(axis=1), axis=1)
        # Multiplying by an odd number scatters the ids and keeps them distinct.
        serial = np.arange(self._ids_used + 1, self._ids_used + count + 1, dtype=np.uint64)
        self._ids_used += count
        match_ids = serial * np.uint64(0x9E3779B97F4A7C15)
        deal_ids = ~match_ids[:: self._players].repeat(self._players)
        ids = np.column_stack([match_ids, deal_ids]).astype(">u8")
        return block._replace(ids=ids.tobytes(), seats=seats.tobytes())


def _random_match(conditions: Conditions, seed: int) -> PlayedMatch:
    rng = random.Random(seed)
    match = Match(conditions.rules(), rng.randbytes(16))
    while not match.over:
        match.play(rng.randrange(len(match.legal_actions)))
    movers = [seat for seat, _ in match.moves]
    decisions = [movers.count(seat) for seat in range(conditions.players)]
    seats = tuple(PlayedSeat(seat, n, n / 1000, 0) for seat, n in enumerate(decisions))
    return PlayedMatch("0" * 16, "0" * 16, seats, match.record())
