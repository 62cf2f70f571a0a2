"""Results folders made in this process, through the real referee and writer."""

import itertools
import random

from arena_games.match import Match
from arena_games.registry import game_class
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.model.version import BotVersion
from arena_tournament.store.packing import pack
from arena_tournament.store.writer import StoreWriter


def conditions_for(game, players=2, options=None, board=None):
    version = game_class(game).rules_version
    return Conditions(
        board or game, game, version, players, options or {}, 1.0, 5.0, 2**31, True, False, "test"
    )


def random_deal(conditions, rng, fault=lambda slot: None):
    """One deal in all rotations, played at random. `fault(slot)` may give `charge`'s arguments."""
    players, key, deal = conditions.players, rng.randbytes(16), rng.randbytes(8).hex()
    for rotation in range(players):
        slots = [(seat + rotation) % players for seat in range(players)]
        match = Match(conditions.rules(), key)
        decisions = [0] * players
        while not match.over:
            decisions[match.seat] += 1
            if charge := fault(slots[match.seat]):
                match.charge(*charge)
            else:
                match.play(rng.randrange(len(match.legal_actions)))
        seats = tuple(PlayedSeat(s, n, n / 1000, 0) for s, n in zip(slots, decisions, strict=True))
        yield PlayedMatch(rng.randbytes(8).hex(), deal, seats, match.record())


def make_store(folder, names, boards, deals=2, fault=lambda name: None, withdrawn=()):
    """A finished round robin of random play, with a board for each of the conditions."""
    rng = random.Random(0)
    versions = tuple(BotVersion(name, "v1") for name in sorted(names))
    tables = {c.board: list(itertools.combinations(sorted(names), c.players)) for c in boards}
    plans = tuple(BoardPlan(c, versions, deals, len(tables[c.board]), withdrawn) for c in boards)
    with StoreWriter(folder, "Test league") as writer:
        ids = writer.set_plan(Plan("Test league", plans), tables)
        for conditions in boards:
            for table, table_id in ids[conditions.board].items():
                matches = [
                    match
                    for _ in range(deals)
                    for match in random_deal(conditions, rng, lambda s, t=table: fault(t[s]))
                ]
                writer.add_blocks([(table_id, 0, True, pack(matches))])
    return folder


def bytes_in(folder):
    """By name, the files of a results folder that hold anything."""
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.stat().st_size}
