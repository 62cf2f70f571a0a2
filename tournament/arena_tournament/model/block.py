"""A block: what a host is given, and what it gives back."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.match import PackedBlock
from arena_tournament.model.table import NO_ROUND, Round, Table

#: Twice the longest block that is ever planned.
_BUDGET_SECONDS = 16.0
_NONE: Mapping[str, Any] = {}


@dataclass(frozen=True)
class Block:
    """Consecutive matches of one table: the unit of dispatch and retry."""

    conditions: Conditions
    #: By slot, which is in the order of their identities.
    bots: tuple[LaunchSpec, ...]
    #: The table's own key, from `deals.table_key`. Workers never hold the league's.
    key: bytes
    #: A table's matches are numbered deal * players + rotation. A paired block has whole deals.
    numbers: range
    batch: int
    #: Whether an earlier attempt may have shown these deals to processes that are still warm.
    retry: bool = False
    #: After so many failed starts in a row, a bot loses its other matches without another try.
    starts: int = 3
    round: Round = NO_ROUND
    #: After so many seconds the host returns the deals that are done. None: it plays them all.
    budget: float | None = _BUDGET_SECONDS

    @property
    def table(self) -> Table:
        return tuple(sorted(self.slots))

    @property
    def slots(self) -> tuple[str, ...]:
        """The bots' names, by slot."""
        return tuple(bot.name for bot in self.bots)


class BlockResult(NamedTuple):
    packed: PackedBlock
    #: Why the bots ran without the sandbox; None if they ran in it.
    unconfined: str | None
    seconds: float
    #: By slot, the seconds that each bot thought.
    thinking: tuple[float, ...]
    faults: int
    #: By bot, its output and a line for each of its faults.
    logs: dict[str, str]
    #: The seconds that its bots waited for a core, and were not charged.
    waited: float = 0.0
    #: By bot, how often it died without losing a match for it.
    deaths: Mapping[str, int] = _NONE
    #: By bot, the seconds of its failed starts, which do not grow with the size of the block.
    stalls: Mapping[str, float] = _NONE
    #: The numbers that `packed` lacks, because the budget ran out. Only the driver sees any.
    unplayed: Set[int] = frozenset()
    #: What their sandbox cannot cap on that machine.
    missing_cap: str | None = None
