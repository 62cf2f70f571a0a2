"""Results folders for the tests of the web pages."""

import random
from contextlib import contextmanager

from arena_games.record import FaultKind
from arena_tournament.model.plan import BoardPlan, Plan, Withdrawal
from arena_tournament.model.version import BotVersion
from arena_tournament.store.packing import pack
from arena_tournament.store.writer import StoreWriter
from support.stores import conditions_for, make_store, random_deal

#: Each would leave a `<hostile>` element or attribute in a page that took it for markup.
MARKUP_NAME = "\"' hostile=1></script></title></svg><hostile>"
MARKUP_MESSAGE = "ValueError: </script><hostile>message</hostile>"
MARKUP_LOG = "</pre><hostile>private log</hostile>"
ODD_NAME = "../名前/?a=1&b#%41"
NAMES = ["ada", MARKUP_NAME, ODD_NAME]


def make_awkward_league(folder):
    """Both games, with faults, a withdrawal, and markup wherever a bot can put it."""
    rng = random.Random(3)

    def fault(name):
        if name == MARKUP_NAME and rng.random() < 0.03:
            return FaultKind.ERROR, MARKUP_MESSAGE, MARKUP_LOG
        return None

    boards = [
        conditions_for("hanamikoji", options={"max_rounds": 1}),
        conditions_for("three_little_pigs", 3, {"max_turns": 24}, board="pigs/<hostile>"),
    ]
    gone = Withdrawal("<hostile>eve", MARKUP_MESSAGE, MARKUP_LOG)
    return make_store(folder, NAMES, boards, deals=10, fault=fault, withdrawn=(gone,))


@contextmanager
def running_league(folder, deals, version="v1"):
    """Holds the folder as a run does. Yields a function that stores a deal of ada against bob."""
    conditions, rng = conditions_for("hanamikoji"), random.Random(version)
    board = BoardPlan(conditions, (BotVersion("ada", version), BotVersion("bob", "v1")), deals, 1)
    numbers = iter(range(0, 2 * deals, 2))
    with StoreWriter(folder, "Live league") as writer:
        tables = writer.set_plan(Plan("Live league", (board,)), {board.name: [("ada", "bob")]})

        def store_deal():
            matches = list(random_deal(conditions, rng))
            writer.add_blocks(
                [(tables[board.name]["ada", "bob"], next(numbers), True, pack(matches))]
            )
            return matches

        yield store_deal
