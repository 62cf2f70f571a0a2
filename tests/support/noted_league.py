"""A results folder of short matches, in which both seats have a note on every move."""

import random

from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.model.version import BotVersion
from arena_tournament.store.packing import pack
from arena_tournament.store.writer import StoreWriter
from support.stores import conditions_for, random_deal

#: By seat.
NOTES = ("seat 0 muses </script><hostile>", "seat 1 reads /home/eve/bot/book.txt")


def make_noted_league(folder):
    conditions, rng = conditions_for("three_little_pigs", 2, {"max_turns": 10}), random.Random(0)
    board = BoardPlan(conditions, (BotVersion("ada", "v1"), BotVersion("bob", "v1")), 2, 1)
    matches = [
        match._replace(notes={n: NOTES[seat] for n, (seat, _) in moves if seat is not None})
        for _ in range(board.deals)
        for match in random_deal(conditions, rng)
        for moves in [enumerate(match.record.moves)]
    ]
    with StoreWriter(folder, "Notes") as writer:
        tables = writer.set_plan(Plan("Notes", (board,)), {board.name: [("ada", "bob")]})
        writer.add_blocks([(tables[board.name]["ada", "bob"], 0, True, pack(matches))])
    return folder
