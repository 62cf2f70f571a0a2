"""A board's results as columns, without the moves: a million matches fit in tens of megabytes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena_games.record import FaultKind
from arena_tournament.store.packing import FAULT_KINDS, NO_SCORE

#: The layout of `packing.SEAT`.
_SEAT = np.dtype(
    [
        ("slot", "u1"),
        ("rank", "u1"),
        ("fault", "u1"),
        ("score", "<i4"),
        ("decisions", "<u4"),
        ("seconds", "<f4"),
        ("seed", "<u4"),
    ]
)


@dataclass(frozen=True)
class Outcomes:
    """A row for each match, in the order stored. Two-dimensional arrays have a column a seat."""

    names: tuple[str, ...]
    #: Written as f"{id:016x}".
    match: NDArray[np.uint64]
    #: Equal for the rotations of a paired deal.
    deal: NDArray[np.uint64]
    #: Places in `names`.
    bot: NDArray[np.int32]
    rank: NDArray[np.uint8]
    #: 0 without a fault. `fault_at` reads it.
    fault: NDArray[np.uint8]
    #: `score_at` reads it, since a match that was cut short has none.
    score: NDArray[np.int32]
    decisions: NDArray[np.uint32]
    seconds: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.match)

    def fault_at(self, row: int, seat: int) -> FaultKind | None:
        code = int(self.fault[row, seat])
        return FAULT_KINDS[code - 1] if code else None

    def score_at(self, row: int, seat: int) -> int | None:
        score = int(self.score[row, seat])
        return None if score == NO_SCORE else score

    def faulted(self, seat: int, kind: FaultKind | None = None) -> NDArray[np.bool_]:
        """Says for each match whether the seat had a fault: of this kind, or of any."""
        codes = self.fault[:, seat]
        return np.asarray(codes > 0 if kind is None else codes == 1 + FAULT_KINDS.index(kind))

    def count_faults(self, rows: NDArray[np.intp], seats: NDArray[np.intp]) -> dict[FaultKind, int]:
        """Counts the faults of one seat in each of the rows, by kind."""
        counts = np.bincount(self.fault[rows, seats], minlength=len(FAULT_KINDS) + 1)[1:].tolist()
        return {kind: count for kind, count in zip(FAULT_KINDS, counts, strict=True) if count}


def join_blocks(
    names: Sequence[str],
    players: int,
    ids: bytes | bytearray,
    seats: bytes | bytearray,
    table_bots: Sequence[int],
    counts: Sequence[int],
) -> Outcomes:
    """Makes columns of blocks laid end to end, given each one's bots (by slot) and its number of
    matches.
    """
    id_pairs = np.frombuffer(ids, ">u8").astype(np.uint64).reshape(-1, 2)
    rows = np.frombuffer(seats, _SEAT).reshape(-1, players)
    by_slot = np.repeat(np.array(table_bots, np.int32).reshape(-1, players), counts, axis=0)
    return Outcomes(
        tuple(names),
        id_pairs[:, 0],
        id_pairs[:, 1],
        np.take_along_axis(by_slot, rows["slot"], axis=1),
        *(rows[column].copy() for column in ("rank", "fault", "score", "decisions", "seconds")),
    )
