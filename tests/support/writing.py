"""A store that is being written, deal by deal."""

import random

from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.model.version import BotVersion
from arena_tournament.store.packing import pack
from arena_tournament.store.writer import StoreWriter
from support.stores import conditions_for, random_deal

_CONDITIONS = conditions_for("hanamikoji")
_ONLY_TABLE = 1


def planned_writer(folder):
    board = BoardPlan(_CONDITIONS, (BotVersion("ada", "v1"), BotVersion("ben", "v1")), 10, 1)
    writer = StoreWriter(folder, "league")
    writer.set_plan(Plan("league", (board,)), {board.name: [("ada", "ben")]})
    return writer


def add_deal(writer, number):
    block = pack(list(random_deal(_CONDITIONS, random.Random(number))))
    writer.add_blocks([(_ONLY_TABLE, 2 * number, True, block)])
