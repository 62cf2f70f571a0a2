import asyncio
from collections import Counter

import pytest
from testbed.simulated_workers import SimulatedWorkers

from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.workers import WorkerError
from arena_tournament.model.block import Block
from arena_tournament.model.errors import ArenaError
from arena_tournament.schedule.scheduler import InOrder
from support.stores import conditions_for

BLOCKS = [Block(conditions_for("hanamikoji"), (), b"", range(n, n + 1), 1) for n in range(6)]


class Unreliable(SimulatedWorkers):
    """Block n fails n times."""

    def __init__(self, count):
        super().__init__(count)
        self.attempts = Counter()

    async def play(self, block):
        number = block.numbers.start
        assert block.retry == (self.attempts[number] > 0)
        self.attempts[number] += 1
        await asyncio.sleep(0)
        if self.attempts[number] <= number:
            raise WorkerError("lost")
        return number


@pytest.mark.parametrize("count", [1, 2, 10])
def test_a_block_is_played_again_until_it_has_failed_three_times(count, capsys):
    workers, results = Unreliable(count), []
    asyncio.run(Driver(InOrder(BLOCKS), workers, lambda _, result: results.append(result)).run())
    assert sorted(results) == [0, 1, 2]
    assert list(workers.attempts.values()) == [1, 2, 3, 3, 3, 3]
    assert capsys.readouterr().err.count("left unplayed") == 3


def test_a_result_that_cannot_be_stored_stops_the_run():
    def refuse(block, result):
        raise ArenaError("the disk is full")

    with pytest.raises(ArenaError, match="full"):
        asyncio.run(Driver(InOrder(BLOCKS), Unreliable(2), refuse).run())
