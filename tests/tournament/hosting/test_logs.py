"""All that a bot writes reaches its log, and a fault keeps the lines that are about it."""

import asyncio

from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.run.disturbances import Disturbances
from support.hosting import RANDOM, block_on, entry, play, sdk_bot

SAYS_GOODBYE = """
from arena_bots import per_match, run

class Polite:
    def choose(self, turn):
        return turn.legal_actions[0]

    def end(self, match):
        print("thanks for", match.match_id)

run(per_match(Polite))
print("goodbye")
"""


def play_and_dismiss(folder, bot, deals):
    async def main():
        async with Host(HostSettings()) as host:
            result = await host.play(block_on(host, folder, [bot, RANDOM], deals=deals))
            return result, result.logs.get("bot", "") + (await host.dismiss_bots()).get("bot", "")

    return asyncio.run(main())


def test_output_after_the_last_move_is_collected(tmp_path):
    _, log = play_and_dismiss(tmp_path, entry(tmp_path, "bot", SAYS_GOODBYE), deals=3)
    assert (log.count("thanks for"), log.count("goodbye")) == (6, 2)


def test_every_death_is_logged_and_counted(tmp_path, capsys):
    source = sdk_bot(
        "if next(turns) == 60: print('farewell'); os._exit(1)", "turns = iter(range(99))"
    )
    result, log = play_and_dismiss(tmp_path, entry(tmp_path, "bot", source), deals=8)
    uncharged = result.deaths["bot"]
    assert uncharged == log.count("[arena] it exited with status 1 in a batch") > 0
    assert uncharged + result.faults == log.count("farewell")
    disturbances = Disturbances()
    disturbances.take(result)
    disturbances.tell_of_deaths()
    assert f"bot died {uncharged} time" in capsys.readouterr().err


def test_a_fault_keeps_no_other_matchs_traceback(tmp_path):
    source = sdk_bot("if turn.seed % 3 == 0: raise KeyError(turn.match_id)")
    matches, _ = play(tmp_path, [entry(tmp_path, "bot", source), RANDOM], deals=10)
    logs = {match.id: fault.log for match in matches for fault in match.record.faults}
    assert len(logs) > 10
    for match_id, log in logs.items():
        assert log.startswith(f"In match {match_id}:")
        assert log.endswith(f"KeyError: '{match_id}'")
        assert log.count("Traceback") == 1
