"""Results folders for the tests of the web pages."""

import random
from contextlib import contextmanager
from dataclasses import replace

from arena_games.record import FaultKind
from arena_server.causes import Cause, Diagnosis
from arena_tournament.hosting.bots import bot_of
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.model.league import About, Entry, Program, Settings
from arena_tournament.model.plan import BoardPlan, Launching, Plan, Withdrawal
from arena_tournament.model.version import BotVersion
from arena_tournament.store.packing import pack
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.stores import conditions_for, make_store, random_deal

#: Each would leave a `<hostile>` element or attribute in a page that took it for markup.
MARKUP_NAME = "\"' hostile=1></script></title></svg><hostile>"
MARKUP_MESSAGE = "ValueError: </script><hostile>message</hostile>"
MARKUP_LOG = "</pre><hostile>private log</hostile>"
ODD_NAME = "../名前/?a=1&b#%41"
NAMES = ["ada", MARKUP_NAME, ODD_NAME]
LONG_NAMES = [
    "team-rocket-alpha-experimental-branch-v1",
    "team-rocket-alpha-experimental-branch-v2",
    "W" * 64,
    "花見小路の芸者たちと三匹の子豚の大冒険",
    "al",
]
LONG_URL = "https://example.org/" + "path" * 25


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


def amend(folder, title=None, names=(), launching=None, **fields):
    """Gives the league another title, its first bots other names, and each board these fields."""
    with Results(folder) as results:
        plan = results.plan
        tables = {board.name: results.current_tables(board.name) for board in plan.boards}
    new = dict(zip((bot.name for bot in plan.boards[0].entrants), names, strict=False))
    boards = tuple(
        replace(board, entrants=tuple(entrants), **fields)
        for board in plan.boards
        for entrants in [(replace(bot, name=new.get(bot.name, bot.name)) for bot in board.entrants)]
    )
    renamed = {
        board: [tuple(new.get(bot, bot) for bot in table) for table in chosen]
        for board, chosen in tables.items()
    }
    with StoreWriter(folder, plan.name) as writer:
        plan = replace(plan, name=title or plan.name, boards=boards, launching=launching)
        writer.set_plan(plan, renamed)
    return folder


def make_long_named_league(folder):
    """Both games, with the longest names and texts that a league allows, and a bot that faults."""
    rng = random.Random(1)

    def fault(name):
        if name == LONG_NAMES[0] and rng.random() < 0.04:
            return FaultKind.ILLEGAL_MOVE, "ValueError: " + "unbroken" * 20, "a_log_line" * 30
        return None

    boards = [
        conditions_for("hanamikoji"),
        conditions_for(
            "three_little_pigs",
            5,
            {"advanced": True, "max_turns": 30},
            board="the_three_little_pigs_advanced_rules_at_five_seats_autumn_final",
        ),
    ]
    make_store(folder, LONG_NAMES, boards, deals=3, fault=fault)
    about = About(("Wolfeschlegelsteinhausenbergerdorff", "Ada L."), "Counts. " * 30, LONG_URL)
    entries = [Entry(name, builtin="random") for name in LONG_NAMES]
    settings = Settings(move_time=60, start_time=120)
    specs = {c.board: {e.name: bot_of(e, c.game, settings).spec for e in entries} for c in boards}
    return amend(
        folder,
        "Interuniversity_Artificial_Intelligence_Championship, autumn",
        launching=Launching("auto", (), specs),
        about={LONG_NAMES[0]: about},
        failed_builds=(LONG_NAMES[0],),
        withdrawn=(Withdrawal("withdrawn_" * 6, "it needs " + "module_" * 20, "line" * 50),),
    )


def make_league_of_versions(parent):
    """`ada`'s first version wins one deal of four against `bob`, and its second wins them all."""
    folder = parent / "results"
    versions = [
        ({"bot.py": "slow", "old.py": "", "same.py": ""}, ["bob", "ada", "ada", "ada"]),
        ({"bot.py": "fast", "book.json": "", "same.py": ""}, ["bob"] * 4),
    ]
    for number, (files, losers) in enumerate(versions):
        source = parent / f"ada-{number}"
        source.mkdir()
        for name, text in files.items():
            (source / name).write_text(text)
        archive = take_snapshot(Program(source, ("python", "bot.py")), folder / "snapshots")
        with running_league(folder, len(losers), archive.stem) as store_deal:
            for loser in losers:
                store_deal(loser=loser)
    return folder


@contextmanager
def running_league(folder, deals, version="v1"):
    """Holds the folder as a run does. Yields a function that stores a deal of ada against bob."""
    conditions, rng = conditions_for("hanamikoji"), random.Random(version)
    board = BoardPlan(conditions, (BotVersion("ada", version), BotVersion("bob", "v1")), deals, 1)
    numbers = iter(range(0, 2 * deals, 2))
    with StoreWriter(folder, "Live league") as writer:
        tables = writer.set_plan(Plan("Live league", (board,)), {board.name: [("ada", "bob")]})

        def store_deal(ended="now", loser=None, evidence=None):
            def fault(slot):
                return (FaultKind.CRASH, "gone") if board.entrants[slot].name == loser else None

            diagnosis = Diagnosis(Cause.EXITED, True, evidence or {})
            matches = [
                match._replace(diagnoses={f.seat: diagnosis for f in match.record.faults})
                for match in random_deal(conditions, rng, fault)
            ]
            table = tables[board.name]["ada", "bob"]
            writer.add_blocks([(table, next(numbers), True, pack(matches))], ended)
            return matches

        yield store_deal
