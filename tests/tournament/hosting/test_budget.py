"""A block that runs out of time returns the deals that are done."""

import asyncio
from dataclasses import replace

import pytest

from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.local_workers import LocalWorkers
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.schedule.scheduler import InOrder
from arena_tournament.store.packing import unpack
from support.hosting import RANDOM, block_on, entry, faults_of, sdk_bot

HANGS_IN_ITS_SIXTH_MATCH = sdk_bot(
    "if len(met := met_so_far | {turn.match_id}) > 5: time.sleep(999)\nmet_so_far.update(met)",
    "met_so_far = set()",
)


def on_a_host(folder, entries, work, **settings):
    async def main():
        async with Host(HostSettings()) as host:
            return await work(host, block_on(host, folder, entries, **settings))

    return asyncio.run(main())


@pytest.mark.slow
def test_a_bot_that_hangs_costs_a_few_deals_and_keeps_its_timeouts(tmp_path):
    bot = entry(tmp_path, "bot", HANGS_IN_ITS_SIXTH_MATCH, move_time=0.5, time_bank=0.5)
    result = on_a_host(tmp_path, [bot, RANDOM], Host.play, deals=100, budget=4.0, batch=1)
    matches = list(unpack(result.packed))
    faults = faults_of(matches)
    assert {fault.kind for fault in faults} == {"timeout"}
    assert len(faults) == result.logs["bot"].count("[arena] timeout")
    assert len(matches) + len(result.unplayed) == 200
    assert len(matches) == 2 * len({match.deal for match in matches}) < 100


@pytest.mark.slow
def test_a_bot_that_hangs_at_its_start_forfeits_the_whole_block_at_once(tmp_path):
    bot = entry(tmp_path, "bot", "import time; time.sleep(999)", start_time=0.7)
    result = on_a_host(tmp_path, [bot, RANDOM], Host.play, deals=50, budget=4.0)
    assert (result.packed.matches, result.faults) == (100, 100)
    assert result.stalls["bot"] > 6 * 0.7


@pytest.mark.slow
@pytest.mark.parametrize("paired", [True, False])
def test_what_is_left_is_played_by_new_processes_with_the_same_results(tmp_path, paired):
    bot = entry(tmp_path, "bot", sdk_bot(setup="print('started')"))

    async def work(host, block):
        parts = []
        driver = Driver(InOrder([block]), LocalWorkers(host, tmp_path), lambda *p: parts.append(p))
        await driver.run()
        return parts, await host.play(replace(block, budget=None))

    parts, whole = on_a_host(tmp_path, [bot, RANDOM], work, deals=3, budget=0.0, paired=paired)
    assert [block.numbers for block, _ in parts] == [range(2), range(2, 4), range(4, 6)]
    assert [(one.id, one.record) for _, result in parts for one in unpack(result.packed)] == [
        (one.id, one.record) for one in unpack(whole.packed)
    ]
    assert "started" in parts[1][1].logs["bot"]


@pytest.mark.slow
def test_a_slow_start_is_not_counted(tmp_path):
    bot = entry(tmp_path, "bot", sdk_bot(setup="time.sleep(3)"))
    result = on_a_host(tmp_path, [bot, RANDOM], Host.play, deals=2, budget=2.5, paired=False)
    assert not result.unplayed
