"""Makes whole blocks of one that ran out of time, so that nothing above the driver sees a part."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.store.packing import pack, unpack


def finished_parts(block: Block, result: BlockResult) -> Iterator[tuple[Block, BlockResult]]:
    """Yields each stretch of finished deals, with its share of the time that the block took."""
    matches, first = unpack(result.packed), True
    for numbers in _stretches(n for n in block.numbers if n not in result.unplayed):
        played = list(islice(matches, len(numbers)))
        share = len(numbers) / result.packed.matches
        part = BlockResult(
            pack(played),
            result.unconfined,
            result.seconds * share,
            tuple(seconds * share for seconds in result.thinking),
            sum(len(match.record.faults) for match in played),
            result.logs if first else {},
            result.waited * share,
            result.deaths if first else {},
            result.stalls if first else {},
            missing_cap=result.missing_cap,
        )
        yield replace(block, numbers=numbers), part
        first = False


def unplayed_parts(block: Block, result: BlockResult) -> list[Block]:
    return [replace(block, numbers=numbers) for numbers in _stretches(sorted(result.unplayed))]


def in_pieces(block: Block, matches: int) -> Iterator[Block]:
    for start in range(0, len(block.numbers), matches):
        yield replace(block, numbers=block.numbers[start : start + matches])


def _stretches(numbers: Iterable[int]) -> Iterator[range]:
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        members = [number for _, number in group]
        yield range(members[0], members[-1] + 1)
