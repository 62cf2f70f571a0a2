"""A block's matches as three byte strings. Workers pack, so the driver has only to insert."""

import json
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any

from arena_games.record import Fault, FaultKind, Record
from arena_server.causes import Cause, Diagnosis
from arena_tournament.model.match import PackedBlock, PlayedMatch, PlayedSeat

if TYPE_CHECKING:
    from arena_games.kernel.matches import Finished

ID_BYTES = 8
#: slot, rank, fault (0, or 1 + its place in FAULT_KINDS), score, decisions, seconds, seed
SEAT = struct.Struct("<BBBiIfI")
FAULT_KINDS = (FaultKind.TIMEOUT, FaultKind.CRASH, FaultKind.ILLEGAL_MOVE, FaultKind.ERROR)
NO_SCORE = -(2**31)
#: One match's part of each of a block's three strings: ids, seats, and JSON.
PackedMatch = tuple[str, bytes, bytes]
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def pack(matches: Sequence[PlayedMatch]) -> PackedBlock:
    return join_matches(list(map(pack_match, matches)))


def pack_match(match: PlayedMatch) -> PackedMatch:
    record, seats = match.record, b""
    faults = {fault.seat: 1 + FAULT_KINDS.index(fault.kind) for fault in record.faults}
    for place, (slot, decisions, seconds, seed) in enumerate(match.seats):
        score = NO_SCORE if record.scores is None else record.scores[place]
        fault = faults.get(place, 0)
        seats += SEAT.pack(slot, record.ranks[place], fault, score, decisions, seconds, seed)
    return match.id + match.deal, seats, _to_json(_details(match)).encode()


def pack_finished(
    ids: str,
    slots: Sequence[int],
    seeds: Sequence[int],
    match: "Finished",
    notes: Mapping[int, str] = {},
) -> PackedMatch:
    """Packs a match that ended in a kernel, as `pack_match` would, without reading its moves."""
    rows = map(
        SEAT.pack,
        slots,
        match.ranks,
        repeat(0),
        match.scores,
        match.decisions,
        match.seconds,
        seeds,
    )
    more = b",{},%b" % _to_json(notes).encode() if notes else b""
    return ids, b"".join(rows), b"[%b,[]%b]" % (match.moves_json, more)


def join_matches(matches: Sequence[PackedMatch]) -> PackedBlock:
    ids, seats, details = zip(*matches, strict=True) if matches else ((), (), ())
    moves = _compressed_list(details)
    return PackedBlock(len(matches), bytes.fromhex("".join(ids)), b"".join(seats), moves)


def _compressed_list(items: Sequence[bytes]) -> bytes:
    # Item by item, since the whole text would be the largest thing that a worker holds.
    stream = zlib.compressobj(3)
    pieces = [stream.compress(b"[")]
    pieces += (stream.compress(b"," + item if n else item) for n, item in enumerate(items))
    return b"".join((*pieces, stream.compress(b"]"), stream.flush()))


def unpack(block: PackedBlock, only: int | None = None) -> Iterator[PlayedMatch]:
    """The block's matches, or only the one at that place."""
    details = json.loads(zlib.decompress(block.moves))
    match_bytes = len(block.seats) // block.matches
    for place in range(block.matches) if only is None else (only,):
        ids = block.ids[place * 2 * ID_BYTES :][: 2 * ID_BYTES]
        rows = list(SEAT.iter_unpack(block.seats[place * match_bytes :][:match_bytes]))
        moves, faults, *more = details[place]
        record = Record(
            [(seat, text) for seat, text in moves],
            tuple(row[1] for row in rows),
            None if rows[0][3] == NO_SCORE else tuple(row[3] for row in rows),
            tuple(Fault(seat, FaultKind(kind), *rest) for seat, kind, *rest in faults),
        )
        seats = tuple(PlayedSeat(row[0], *row[4:]) for row in rows)
        yield PlayedMatch(ids[:ID_BYTES].hex(), ids[ID_BYTES:].hex(), seats, record, *_more(*more))


def _details(match: PlayedMatch) -> tuple[object, ...]:
    """Lists what goes into the JSON. Moves are texts, to stay readable if the rules change."""
    moves_and_faults = match.record.moves, match.record.faults
    if match.diagnoses or match.notes:
        return *moves_and_faults, dict(match.diagnoses), dict(match.notes)
    return moves_and_faults


def _more(
    diagnoses: Mapping[str, Any] = {}, notes: Mapping[str, str] = {}
) -> tuple[dict[int, Diagnosis], dict[int, str]]:
    return (
        {int(seat): Diagnosis(Cause(cause), *rest) for seat, (cause, *rest) in diagnoses.items()},
        {int(move): note for move, note in notes.items()},
    )
