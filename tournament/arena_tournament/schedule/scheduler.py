"""The interface behind every way of playing."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import Enum, auto

from arena_tournament.model.block import Block, BlockResult


class NoBlock(Enum):
    #: It may have one after the next result, or after news from outside.
    NOTHING_YET = auto()
    #: It will not be asked again.
    FINISHED = auto()


class Scheduler(ABC):
    """Answers "what next?", and is told each result.

    It does no I/O and reads no clock. What it does next follows from its settings and the stored
    results, which it is given when it is made, so a restart continues it.
    """

    #: Whether the blocks that are in play when it finishes are still played out and reported.
    wants_late_results = True

    @abstractmethod
    def next_block(self, workers: int) -> Block | NoBlock:
        """Returns work for a worker that is free, which is one of so many."""

    def take_result(self, block: Block, result: BlockResult) -> None:  # noqa: B027
        """Learns how a block ended. Results come in any order.

        A block that ran out of time comes back as several smaller ones, so count matches, not
        blocks. Each match comes once.
        """

    def take_back(self, block: Block) -> bool:
        """Is offered deals that a block had no time for. False leaves them to the driver."""
        return False

    def take_loss(self, block: Block) -> None:  # noqa: B027
        """Learns that a block will have no result, because its workers kept failing."""


class InOrder(Scheduler):
    """Hands out blocks that do not depend on each other."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks = iter(blocks)

    def next_block(self, workers: int) -> Block | NoBlock:
        return next(self._blocks, NoBlock.FINISHED)
