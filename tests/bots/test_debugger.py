"""Quitting the debugger ends a bot that a person started, whatever its shape."""

import subprocess
import sys

import pytest

from arena_proto.v1 import arena_pb2
from support.scripted_referee import PATIENCE, random_turns, scripted_referee

BOT = """
from arena_bots import batched, run
from arena_bots.strategy import Bot
def stop(*_):
    breakpoint()
class StopsAtTheEnd(Bot):
    def choose_all(self, turns):
        return [turn.legal_actions[0] for turn in turns]
    match_ended = stop
run({})
"""


def started(folder, referee, shape, **variables):
    (folder / "bot.py").write_text(BOT.format(shape))
    return subprocess.Popen(
        [sys.executable, folder / "bot.py"],
        env={"ARENA_ADDRESS": referee.address, **variables},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.mark.parametrize("shape", ["stop", "batched(stop)", "StopsAtTheEnd()"])
def test_quitting_ends_the_bot_at_its_first_stop(tmp_path, shape):
    end = arena_pb2.MatchEnd(match_id="m", game="hanamikoji", ranks=[1, 2])
    with scripted_referee() as referee, started(tmp_path, referee, shape) as bot:
        referee.send(random_turns("hanamikoji", 3))
        referee.send(ended=[end])
        try:
            # From Python 3.14, pdb asks for a confirmation.
            output = bot.communicate("quit\ny\n", timeout=PATIENCE)[0]
        finally:
            bot.kill()
    assert output.count("(Pdb)") == 1
    assert bot.returncode == 1


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="pdb then exits by itself")
def test_a_launched_bots_forgotten_breakpoint_costs_only_matches(tmp_path):
    with scripted_referee() as referee, started(tmp_path, referee, "stop", ARENA_OWNER="x") as bot:
        bot.stdin.close()
        assert referee.ask(random_turns("hanamikoji", 2)) == ["BdbQuit: "] * 2
        referee.end_stream()
        assert bot.wait(PATIENCE) == 0
