"""Results folders with stages, whose matches are real random play handed to imagined bots."""

import random
from dataclasses import replace
from functools import cache

from testbed.cups import imagined_ranks, seeding_of

from arena_tournament.model.plan import BoardPlan, Plan, Withdrawal
from arena_tournament.schedule.stages.cup import cup_of
from arena_tournament.store.packing import pack
from arena_tournament.store.stage_results import ranked_block
from arena_tournament.store.writer import StoreWriter
from support.stores import conditions_for, random_deal


def _conditions(players):
    if players == 2:
        return conditions_for("hanamikoji", options={"max_rounds": 1})
    return conditions_for("three_little_pigs", players, {"max_turns": 12})


@cache
def _real_matches(players):
    rng = random.Random(players)
    return [match for _ in range(3) for match in random_deal(_conditions(players), rng)]


def _handed_over(ranks, rng):
    """A real match, with its seats given to the bots so that they finish in this order."""
    match = rng.choice(_real_matches(len(ranks)))
    seats = sorted(range(len(ranks)), key=match.record.ranks.__getitem__)
    slots = dict(zip(seats, sorted(range(len(ranks)), key=ranks.__getitem__), strict=True))
    seated = tuple(seat._replace(slot=slots[n]) for n, seat in enumerate(match.seats))
    return match._replace(id=rng.randbytes(8).hex(), deal=rng.randbytes(8).hex(), seats=seated)


def _store_plan(writer, title, conditions, stages, cup):
    """Returns the ids of the tables."""
    playing = (seed.version for seed in cup.seeding if not seed.withdrawn)
    board = BoardPlan(
        *(conditions, tuple(sorted(playing, key=lambda bot: bot.name)), 1, len(cup.tables)),
        tuple(Withdrawal(seed.name, "It copied") for seed in cup.seeding if seed.withdrawn),
        stages=tuple(stages),
        seeding=cup.seeding,
        stage_matches=cup.planned_matches,
    )
    return writer.set_plan(Plan(title, (board,)), {board.name: cup.tables})[board.name]


def make_cup(folder, names, stages, players=2, apart=25, rounds=1000, title="Test cup", gone=()):
    """Stores so many rounds, and then withdraws the bots in `gone`.

    Each bot is `apart` Elo weaker than the one before it.
    """
    conditions, seeding, rng = _conditions(players), seeding_of(names), random.Random(0)
    elo = {name: -apart * place for place, name in enumerate(names)}
    results = {}
    with StoreWriter(folder, title) as writer:
        for _ in range(rounds):
            cup = cup_of(stages, players, seeding, results)
            if not (unplayed := [table for table in cup.tables.values() if not table.played]):
                break
            ids, blocks = _store_plan(writer, title, conditions, stages, cup), []
            for key, wanted, _ in unplayed:
                block = pack([_handed_over(r, rng) for r in imagined_ranks(key, wanted, elo)])
                blocks.append((ids[key], 0, True, block))
                results[key] = {0: ranked_block(key.table, block.ids, block.seats)}
            writer.add_blocks(blocks)
        seeding = [replace(seed, withdrawn=seed.name in gone) for seed in seeding]
        _store_plan(writer, title, conditions, stages, cup_of(stages, players, seeding, results))
    return folder
