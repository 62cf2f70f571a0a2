import asyncio
import re
from dataclasses import replace

import pytest

from arena_games.record import Fault, FaultKind
from arena_server.causes import Cause, Diagnosis
from arena_tournament.authoring.host import authors_host
from arena_tournament.authoring.replay_into import replay_into
from arena_tournament.hosting.bots import bot_of, conditions_of
from arena_tournament.league.bot_file import read_bot
from arena_tournament.model.block import Block
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.league import Board, Entry, Settings
from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.reporting.extract import WITHHELD
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.command import tournament

BOT = """
import os
from arena_bots import per_match, run
class Player:
    asked = 0
    def choose(self, turn):
        self.asked += 1
        {}
        return turn.rng.choice(turn.legal_actions)
run(per_match(Player))
"""
GIVES_UP = "assert self.asked < 7, 'lost my place'"


def write_bot(folder, line, name="ada"):
    (folder / f"{name}.py").write_text(BOT.format(line))
    return str(folder / f"{name}.py")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A deal at a real table of three, in which ada faults at her seventh turn."""
    folder = tmp_path_factory.mktemp("results")
    write_bot(folder, GIVES_UP)
    entries = (read_bot(folder / "ada.py"), Entry("ben", "random"), Entry("cy", "random"))
    board, settings = Board("pigs", "three_little_pigs", (), 3), Settings(20, paired=False)
    conditions = conditions_of(board, settings, "1")

    async def play():
        async with authors_host("auto") as host:
            bots = [bot_of(e, board.game, settings, host.install(e)) for e in entries]
            block = Block(conditions, tuple(bot.spec for bot in bots), b"key", range(3), 64)
            return tuple(bot.version for bot in bots), await host.play(block)

    versions, result = asyncio.run(play())
    with StoreWriter(folder, "test") as writer:
        plan = Plan("test", (BoardPlan(conditions, versions, 1, 1),))
        (table,) = writer.set_plan(plan, {"pigs": [("ada", "ben", "cy")]})["pigs"].values()
        writer.add_blocks([(table, 0, True, result.packed)])
    return folder


@pytest.fixture(scope="module")
def match(folder):
    with Results(folder) as results:
        return next(results.matches())


def fed(match, bot, seat=None):
    lines = []
    replay_into(match, seat, bot, None, False, lines.append)
    return "\n".join(lines)


def test_the_same_bot_repeats_its_choices_and_its_fault(folder, match):
    shown = tournament("replay", folder, match.id[:6], "--into", folder / "ada.py").stdout
    assert "Turns that differ: 0 of 7." in shown
    assert "| AssertionError: lost my place" in shown


def test_a_builtin_repeats_a_whole_match(match):
    seat = [bot.name for bot in match.bots].index("ben")
    assert f"0 of {match.seats[seat].decisions}." in fed(match, "builtin:random", seat)


def test_a_mended_bot_differs_at_the_fault_alone(tmp_path, match):
    shown = fed(match, write_bot(tmp_path, "print('turn', self.asked)"))
    move = match.record.faults[0].move
    assert f"Move {move} differs\n  then: error: AssertionError: lost my place\n  now:  " in shown
    assert shown.endswith(f"Turns that differ: 1 of 7 (move {move}).")
    assert re.findall(r"\| turn (\d)", shown) == list("1234567")


def test_a_bot_that_keeps_crashing_is_not_asked_for_ever(tmp_path, match):
    shown = fed(match, write_bot(tmp_path, "os._exit(5)"))
    assert shown.count("now:  crash: exited with status 5") == 3
    assert shown.endswith("the other 4 were left.")


def faulting_at_once(match, kind, message, evidence=None, **conditions):
    seat = match.record.faults[0].seat
    first = next(place for place, move in enumerate(match.record.moves) if move[0] == seat)
    return match._replace(
        conditions=replace(match.conditions, **conditions),
        record=match.record._replace(faults=(Fault(seat, kind, first, message),)),
        diagnoses={seat: Diagnosis(Cause.UNKNOWN, True, evidence)} if evidence else {},
    )


def test_a_timeout_that_happens_again_is_the_same_and_both_are_measured(tmp_path, match):
    evidence = {"seconds": 0.125, "time_bank": 0.0}
    message = "did not answer within clocks that were worded otherwise"
    hung = faulting_at_once(match, FaultKind.TIMEOUT, message, evidence, move_time=0.1)
    shown = fed(hung, write_bot(tmp_path, "os.kill(os.getpid(), 19)"))
    assert "differ: 0 of 1." in shown
    assert "measured then: took 125 ms, had 0 ms in its bank" in shown
    assert re.search("measured now: .*took .*, had 0 ms in its bank", shown)


@pytest.mark.parametrize(
    ("kind", "message", "line", "differing"),
    [
        ("crash", "exited with status 5", "os._exit(5)", 0),
        ("crash", "exited with status 5", "os._exit(6)", 1),
        ("crash", WITHHELD, "os._exit(6)", 0),
        ("error", "KeyError: <object object at 0x7f0012345678>", "{}[object()]", 0),
        ("error", "OSError: …/bot.log", "raise OSError('/tmp/a/bot.log')", 0),
        ("error", "KeyError: 1", "{}[2]", 1),
    ],
)
def test_other_faults_are_the_same_but_for_chance_details(
    tmp_path, match, kind, message, line, differing
):
    shown = fed(faulting_at_once(match, FaultKind(kind), message), write_bot(tmp_path, line))
    assert f"differ: {differing} of 1" in shown
    assert f" {kind}: " in shown


def test_a_bot_that_cannot_start(tmp_path, match):
    with pytest.raises(ArenaError, match=r"(?s)ada could not start.*SyntaxError"):
        fed(match, write_bot(tmp_path, "def"))


@pytest.mark.parametrize("seat", [None, 3, -1])
def test_a_seat_is_needed(tmp_path, match, seat):
    with pytest.raises(InputError, match=r"--seat: .*\(ada\)"):
        fed(match, write_bot(tmp_path, "", "other"), seat)
