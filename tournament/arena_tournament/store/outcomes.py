"""A board's results as columns, without the moves: a million matches fit in tens of megabytes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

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
    #: 0, or 1 + the place in `packing.FAULT_KINDS`.
    fault: NDArray[np.uint8]
    #: `packing.NO_SCORE` if a fault cut the match short.
    score: NDArray[np.int32]
    decisions: NDArray[np.uint32]
    seconds: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.match)


def join_blocks(
    names: Sequence[str],
    players: int,
    ids: bytes | bytearray,
    seats: bytes | bytearray,
    table_bots: Sequence[int],
    counts: Sequence[int],
) -> Outcomes:
    """From blocks laid end to end, with each one's bots (by slot) and its number of matches."""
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
