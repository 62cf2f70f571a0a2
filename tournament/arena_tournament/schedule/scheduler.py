"""The interface behind every way of playing."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from arena_tournament.model.block import Block, BlockResult
from arena_tournament.schedule.warmth import Warmth

#: So many blocks of a list are looked at, for the one that suits a worker best.
_LOOK_AHEAD = 128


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

    def take_warmth(self, warmth: Warmth) -> None:  # noqa: B027
        """Learns which bots are warm on the worker that the next block is for.

        It may change the order of blocks for that, but never which matches are played.
        """

    def workers_wanted(self) -> int | None:
        """Returns how many workers the blocks that are still to come justify, if it can tell."""
        return None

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
    """Hands out blocks that do not depend on each other. Those of a list go where they are warm."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._listed: list[Block] = list(blocks) if isinstance(blocks, Sequence) else []
        self._unlisted = None if self._listed else iter(blocks)
        self._warmth: Warmth | None = None

    def take_warmth(self, warmth: Warmth) -> None:
        self._warmth = warmth

    def workers_wanted(self) -> int | None:
        return len(self._listed) if self._unlisted is None else None

    def next_block(self, workers: int) -> Block | NoBlock:
        if self._unlisted is not None:
            return next(self._unlisted, NoBlock.FINISHED)
        if not self._listed:
            return NoBlock.FINISHED
        warmth, self._warmth = self._warmth, None
        costs = [warmth.cost_of(one) for one in self._listed[:_LOOK_AHEAD]] if warmth else []
        return self._listed.pop(costs.index(min(costs)) if costs else 0)
