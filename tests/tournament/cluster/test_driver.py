import asyncio
from collections import Counter
from time import monotonic

import pytest
from testbed.simulated_workers import SimulatedWorkers

from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.workers import WorkerError
from arena_tournament.model.block import Block
from arena_tournament.model.errors import ArenaError
from arena_tournament.schedule.scheduler import InOrder, NoBlock, Scheduler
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
        return await super().play(block)


@pytest.mark.parametrize("count", [1, 2, 10])
def test_a_block_is_played_again_until_it_has_failed_three_times(count, capsys):
    workers, results = Unreliable(count), []
    asyncio.run(
        Driver(InOrder(BLOCKS), workers, lambda block, _: results.append(block.numbers[0])).run()
    )
    assert sorted(results) == [0, 1, 2]
    assert list(workers.attempts.values()) == [1, 2, 3, 3, 3, 3]
    assert capsys.readouterr().err.count("left unplayed") == 3


def test_a_result_that_cannot_be_stored_stops_the_run():
    def refuse(block, result):
        raise ArenaError("the disk is full")

    with pytest.raises(ArenaError, match="full"):
        asyncio.run(Driver(InOrder(BLOCKS), Unreliable(2), refuse).run())


class Scripted(Scheduler):
    """Gives these answers in turn, and notes what it is told."""

    def __init__(self, *answers):
        self.answers, self.told = list(answers), []

    def next_block(self, workers):
        return self.answers.pop(0) if self.answers else NoBlock.FINISHED

    def take_result(self, block, result):
        self.told.append(block.numbers[0])

    def take_loss(self, block):
        self.told.append("loss")


def drive(scheduler, workers, **options):
    asyncio.run(Driver(scheduler, workers, lambda block, result: None, **options).run())
    return scheduler.told


def test_a_scheduler_with_nothing_yet_is_asked_again_after_a_result_or_a_loss():
    scheduler = Scripted(BLOCKS[0], NoBlock.NOTHING_YET, BLOCKS[5], NoBlock.NOTHING_YET, BLOCKS[1])
    assert Counter(drive(scheduler, Unreliable(2))) == Counter([0, "loss", 1])


def test_it_does_not_wait_for_what_can_never_come():
    assert drive(Scripted(NoBlock.NOTHING_YET, BLOCKS[0]), Unreliable(1)) == []


def test_a_scheduler_that_waits_for_news_is_asked_only_when_woken():
    scheduler, idle = Scripted(NoBlock.NOTHING_YET, BLOCKS[0]), asyncio.Event()

    async def main():
        driver = Driver(scheduler, Unreliable(1), lambda block, result: None, on_idle=idle.set)
        running = asyncio.create_task(driver.run())
        await idle.wait()
        await asyncio.sleep(0.05)
        assert scheduler.answers == [BLOCKS[0]]
        driver.wake()
        await running

    asyncio.run(main())
    assert scheduler.told == [0]


def test_the_deadline_ends_a_wait_and_lets_no_block_start():
    assert drive(Scripted(BLOCKS[0]), Unreliable(1), deadline=monotonic()) == []
    waiting = Scripted(*[NoBlock.NOTHING_YET] * 99)
    drive(waiting, Unreliable(1), deadline=monotonic() + 0.05, on_idle=lambda: None)
    assert len(waiting.answers) > 90


@pytest.mark.parametrize(("wanted", "told"), [(True, [0]), (False, [])])
def test_blocks_in_play_at_the_finish_are_played_out_only_if_wanted(wanted, told):
    scheduler = Scripted(BLOCKS[0])
    scheduler.wants_late_results = wanted
    assert drive(scheduler, Unreliable(2)) == told
