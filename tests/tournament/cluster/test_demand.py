"""What the driver asks of workers that come and go, and the order in which they are handed out."""

import asyncio

import pytest
from testbed.simulated_workers import SimulatedWorkers

from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.free_workers import FreeWorkers
from arena_tournament.model.block import Block
from arena_tournament.model.errors import ArenaError
from arena_tournament.schedule.scheduler import InOrder, NoBlock, Scheduler
from arena_tournament.schedule.warmth import Warmth
from support.stores import conditions_for

BLOCKS = [Block(conditions_for("hanamikoji"), (), b"", range(n, n + 1), 1) for n in range(6)]


class OnDemand(SimulatedWorkers):
    """Has no worker until the test puts one, and plays only once it may."""

    def __init__(self):
        super().__init__(1)
        self.queue, self.may_play = FreeWorkers(), asyncio.Event()

    def any_free(self):
        return bool(self.queue.free)

    async def first_of(self, wanted):
        return await self.queue.take(wanted, id)

    def release(self, worker):
        self.queue.put(worker)

    def warmth_of(self, worker):
        return Warmth()

    def warmest(self, worker, block):
        return worker

    async def play(self, block):
        await self.may_play.wait()
        return await super().play(block)


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


@pytest.mark.parametrize(("kind", "demands"), [(list, [6, 4, 2, 0]), (iter, [1, 1, 2, 3])])
def test_demand_follows_the_schedulers_estimate_or_else_doubles(kind, demands):
    async def main():
        workers, played, seen = OnDemand(), [], []
        driver = Driver(InOrder(kind(BLOCKS)), workers, lambda block, _: played.append(block))
        running = asyncio.create_task(driver.run())
        for _ in demands:
            await settle()
            seen.append(workers.queue.wanted)
            workers.release(workers)
        workers.may_play.set()
        await running
        assert (seen, played, workers.queue.wanted) == (demands, BLOCKS, 0)

    asyncio.run(main())


def test_a_scheduler_at_rest_is_asked_without_a_worker():
    class Resting(Scheduler):
        def next_block(self, workers):
            return answers.pop(0)

    async def main():
        workers, played = OnDemand(), []
        driver = Driver(Resting(), workers, lambda b, _: played.append(b), on_idle=lambda: None)
        running = asyncio.create_task(driver.run())
        for left, wanted in ((3, 0), (2, 0), (1, 1)):
            await settle()
            assert (len(answers), workers.queue.wanted) == (left, wanted)
            driver.wake()
        workers.may_play.set()
        workers.release(workers)
        await running
        assert played == BLOCKS[:1]

    answers = [NoBlock.NOTHING_YET, NoBlock.NOTHING_YET, BLOCKS[0], NoBlock.FINISHED]
    asyncio.run(main())


def test_those_who_wait_are_served_in_turn_and_one_who_leaves_takes_no_worker_along():
    async def main():
        queue = FreeWorkers()
        first, second, third, last = (
            asyncio.create_task(queue.take(lambda: 2, id)) for _ in range(4)
        )
        await settle()
        assert queue.wanted == 8
        first.cancel()
        queue.put("worker")
        second.cancel()
        assert await third == "worker"
        queue.fail(ArenaError("Ray has died"))
        for waiter in (last, queue.take(lambda: 1, id)):
            with pytest.raises(ArenaError, match="died"):
                await waiter

    asyncio.run(main())
