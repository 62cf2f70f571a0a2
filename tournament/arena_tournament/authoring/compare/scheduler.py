"""Deals a comparison's blocks to workers, and takes their results in the order dealt."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.cluster.driver import Workers, play_blocks
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.linux import claim_cores
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.run.trials import TRIAL_MATCHES
from arena_tournament.store.packing import unpack

#: Short, because progress shows block by block, and what is played past the verdict is wasted.
_BLOCK_SECONDS = 1.0
_MOST_GROWTH = 4


class _FinishedError(Exception):
    """Stops the blocks that are still being played."""


async def play_until_finished(
    workers: Workers,
    table: Block,
    tally: Tally,
    on_counted: Callable[[Block, BlockResult], None],
) -> None:
    """`table` has the numbers of all the matches that may be played."""
    waiting: dict[int, tuple[Block, BlockResult]] = {}
    pairs_a_block = TRIAL_MATCHES // 2

    def blocks() -> Iterator[Block]:
        left = table.numbers
        while left:
            numbers, left = left[: 2 * pairs_a_block], left[2 * pairs_a_block :]
            # One failed start is enough while a bot has never been seen to work.
            starts = table.starts if tally.matches > table.numbers.start else 1
            yield replace(table, numbers=numbers, starts=starts)

    def on_result(block: Block, result: BlockResult) -> None:
        nonlocal pairs_a_block
        pairs = len(block.numbers) // 2
        fitting = int(pairs * _BLOCK_SECONDS / max(result.seconds, 1e-6))
        pairs_a_block = max(1, min(fitting, pairs * _MOST_GROWTH))
        if block.numbers.start == table.numbers.start:
            _refuse_a_broken_bot(block, result)
        waiting[block.numbers.start] = block, result
        while tally.matches in waiting:
            block, result = waiting.pop(tally.matches)
            tally.count(unpack(result.packed))
            on_counted(block, result)
            if tally.finished:
                raise _FinishedError

    with suppress(_FinishedError):
        await play_blocks(workers, blocks(), on_result)
        raise ArenaError(
            f"the comparison is incomplete: match {tally.matches + 1:,} was not played"
        )


def _refuse_a_broken_bot(block: Block, result: BlockResult) -> None:
    """Its losses would give a verdict at once, and one that says nothing about its play."""
    matches = list(unpack(result.packed))
    for slot, bot in enumerate(block.bots):
        faults = [f for m in matches for f in m.record.faults if m.seats[f.seat].slot == slot]
        unstarted = [fault for fault in faults if fault.message.startswith("could not start")]
        if unstarted:
            first, reason = unstarted[0], unstarted[0].message
        elif len(faults) >= TRIAL_MATCHES:
            first = faults[0]
            reason = f"faulted in all of its first {len(faults)} matches: {first.message}"
        else:
            continue
        log = "".join(f"\n  | {line}" for line in first.log.splitlines())
        raise ArenaError(f"{bot.name} {reason}{log}")


class _OneHost:
    """A host in this process, as the driver's only worker."""

    def __init__(self, host: Host) -> None:
        self._host, self._in_use = host, asyncio.Lock()

    def __len__(self) -> int:
        return 1

    async def acquire(self) -> Host:
        await self._in_use.acquire()
        return self._host

    def release(self, worker: Host) -> None:
        self._in_use.release()


def with_one_host(
    settings: HostSettings,
    archives: Iterable[Path],
    cores: int,
    work: Callable[[Workers], Awaitable[None]],
) -> None:
    """Without Ray. The bots get as many cores as a league's worker would give them."""

    async def main() -> None:
        async with Host(settings) as host:
            for archive in archives:
                host.add_snapshot(archive)
            await work(_OneHost(host))

    claims = claim_cores(cores)
    try:
        asyncio.run(main())
    finally:
        for claim in claims:
            claim.close()
