"""A bot that asks for one match at a time, and keeps it in global variables."""

import asyncio

import pytest

from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.linux import usable_cores
from arena_tournament.store.packing import unpack
from support.command import tournament
from support.dialling import calling, serving
from support.hosting import RANDOM, block_on, entry, faults_of, play, sdk_bot

IN_GLOBALS = """
from arena_bots import per_match, run
current = None

class Player:
    def choose(self, turn):
        global current
        assert current in (None, turn.match_id), "another match has not ended"
        current = turn.match_id
        return turn.rng.choice(turn.legal_actions)

    def end(self, match):
        global current
        current = None

run(per_match(Player), one_match_at_a_time={})
"""
COUNTS_BATCHES = """
from arena_bots import batched, run

def choose_all(turns):
    print(len(turns))
    return [turn.rng.choice(turn.legal_actions) for turn in turns]

run(batched(choose_all))
"""


@pytest.mark.slow
@pytest.mark.parametrize("paired", [True, False])
def test_two_such_bots_play_the_same_matches_as_bots_that_batch(tmp_path, paired):
    def records(folder, source):
        bots = [entry(folder, "ada", source), entry(folder, "zoe", source), RANDOM]
        matches, _ = play(folder, bots, game="three_little_pigs", deals=3, paired=paired)
        return [match.record for match in matches]

    batching = records(tmp_path / "batching", sdk_bot())
    assert records(tmp_path / "asking", IN_GLOBALS.format(True)) == batching


def test_the_bot_of_these_tests_fails_if_it_does_not_ask(tmp_path):
    bots = [entry(tmp_path, "ada", IN_GLOBALS.format(False)), RANDOM]
    assert faults_of(play(tmp_path, bots, paired=False)[0])


def test_its_opponent_gets_batches_again_at_the_next_table(tmp_path):
    ada, ben = (
        entry(tmp_path, "ada", IN_GLOBALS.format(True)),
        entry(tmp_path, "ben", COUNTS_BATCHES),
    )

    async def main():
        async with Host(HostSettings()) as host:
            blocks = (block_on(host, tmp_path, [ben, other], deals=20) for other in (ada, RANDOM))
            return [await host.play(block) for block in blocks]

    own_table, next_table = asyncio.run(main())
    assert faults_of(unpack(own_table.packed)) == []
    assert max(map(int, next_table.logs["ben"].split())) > 8


@pytest.mark.slow
def test_it_passes_the_check(tmp_path):
    (tmp_path / "ada.py").write_text(IN_GLOBALS.format(True))
    done = tournament("check", tmp_path / "ada.py", "--game", "hanamikoji")
    assert "takes one match at a time" in done.stdout


@pytest.mark.slow
def test_as_the_practice_opponent_it_serves_more_visitors_than_it_has_processes(tmp_path):
    (tmp_path / "ada.py").write_text(IN_GLOBALS.format(True))

    async def visit(variables):
        async with calling(variables) as visitor:
            return await visitor.play()

    async def main(variables):
        return await asyncio.gather(*(visit(variables) for _ in range(2 * usable_cores() + 1)))

    flags = "--opponent", "ada.py", "--game", "hanamikoji", "--matches", 3
    with serving(tmp_path, *flags) as (_, variables):
        visits = asyncio.run(main(variables))
    assert {(len(ends), any(end.faults for end in ends)) for ends in visits} == {(3, False)}
