"""A ladder's results in a form that is small, and quick to bring up to date and to fit."""

from itertools import islice

import numpy as np
from numpy.typing import NDArray

from arena_tournament.model.conditions import Conditions
from arena_tournament.store.failures import explained
from arena_tournament.store.outcomes import Outcomes, join_blocks
from arena_tournament.store.reader import LadderBlock, Results

_BLOCKS_AT_ONCE = 8000
#: Matches, sole first places, faults, decisions and seconds.
_TOTALS = 5


class LadderDeals:
    """One board's rated deals. Those with the same versions and places are kept once, and counted.

    Versions go by the store's numbers for them.
    """

    #: The last block that was taken in.
    latest: LadderBlock | None

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._clear()

    def follow(self, results: Results) -> None:
        """Takes in the blocks that were stored since the last call."""
        blocks = results.ladder_blocks(self._conditions, self.latest.id if self.latest else 0)
        if self.latest and next(blocks, None) != self.latest:
            # The folder has been replaced, as by a backup.
            self._clear()
            blocks = results.ladder_blocks(self._conditions, 0)
        while some := list(islice(blocks, _BLOCKS_AT_ONCE)):
            _, tables, counts, ids, seats, _ = zip(*some, strict=True)
            with explained(results.folder):
                versions = list(map(int, ",".join(tables).split(",")))
                players = self._conditions.players
                outcomes = join_blocks(
                    (), players, b"".join(ids), b"".join(seats), versions, counts
                )
            self._add_totals(outcomes)
            self._add_deals(outcomes)
            self.latest = some[-1]

    def totals_of(self, version: int) -> list[float]:
        """Gives a version's matches, sole first places, faults, decisions and seconds."""
        known = version < self._totals.shape[1]
        return self._totals[:, version].tolist() if known else [0.0] * _TOTALS

    def _clear(self) -> None:
        players = self._conditions.players
        shape = 0, players if self._conditions.paired else 1, players
        #: By deal, by its matches and by seat.
        self.version: NDArray[np.int32] = np.zeros(shape, np.int32)
        self.rank: NDArray[np.uint8] = np.zeros(shape, np.uint8)
        #: By deal, how often it came out so.
        self.times: NDArray[np.int64] = np.zeros(0, np.int64)
        self.latest = None
        self._totals = np.zeros((_TOTALS, 0))
        self._hashes = np.zeros(0, np.uint64)

    def _add_totals(self, outcomes: Outcomes) -> None:
        size = max(self._totals.shape[1], int(outcomes.bot.max()) + 1)
        totals = np.pad(self._totals, ((0, 0), (0, size - self._totals.shape[1])))
        first = outcomes.rank == 1
        first &= (np.einsum("ij->i", first.view(np.uint8)) == 1)[:, None]
        columns = None, first, outcomes.fault > 0, outcomes.decisions, outcomes.seconds
        seated = outcomes.bot.ravel().astype(np.intp)
        for row, column in zip(totals, columns, strict=True):
            row += np.bincount(seated, None if column is None else column.ravel(), size)
        self._totals = totals

    def _add_deals(self, outcomes: Outcomes) -> None:
        seats = outcomes.bot.astype(np.uint64) << np.uint64(8) | outcomes.rank
        shape = -1, *self.version.shape[1:]
        # Sums do not depend on the order of the seats, or of a deal's matches.
        by_match = _mixed(np.einsum("ij->i", _mixed(seats)))
        new = np.einsum("ij->i", by_match.reshape(-1, shape[1]))
        old = len(self._hashes)
        self._hashes, firsts, places = np.unique(
            np.concatenate([self._hashes, new]), return_index=True, return_inverse=True
        )
        times = np.bincount(places[old:], minlength=len(firsts))
        times[places[:old]] += self.times
        self.times = times
        self.version = np.concatenate([self.version, outcomes.bot.reshape(shape)])[firsts]
        self.rank = np.concatenate([self.rank, outcomes.rank.reshape(shape)])[firsts]


def _mixed(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Scatters numbers over all 64 bits, as SplitMix64 does."""
    mixed = numbers + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed
