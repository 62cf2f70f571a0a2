"""The ranks of the matches that were played in a board's stages."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from arena_tournament.model.conditions import Conditions
from arena_tournament.model.cup import RankedBlock, Ranks, StageResults
from arena_tournament.model.stage import STAGE_SERIES, Seed
from arena_tournament.model.table import TableInRound
from arena_tournament.store.failures import explained
from arena_tournament.store.packing import ID_BYTES, SEAT
from arena_tournament.store.reader import Results


def read_stage_results(
    results: Results, conditions: Conditions, seeding: Iterable[Seed]
) -> StageResults:
    """Reads all that the seeds' versions have played in any stage, whether it counts or not."""
    seeds = {seed.identity: seed for seed in seeding}
    found: StageResults = {}
    with explained(results.folder):
        for versions, round, first, ids, seats in results.blocks_in_series(
            conditions, STAGE_SERIES
        ):
            seated = [seeds.get(version.identity) for version in versions]
            slots = [s.name for s, v in zip(seated, versions, strict=True) if s and s.version == v]
            if len(slots) == len(versions):
                key = TableInRound(tuple(sorted(slots)), round)
                found.setdefault(key, {})[first] = ranked_block(slots, ids, seats)
    return found


def begun_seeding(results: Results, conditions: Conditions) -> tuple[Seed, ...]:
    """Gives a board's stored seeding once a stage has a match, unless the league's seed changed."""
    for board in results.plan.boards:
        if (board.name, board.conditions.key_id) == (conditions.board, conditions.key_id):
            has_begun = board.seeding and any(
                results.blocks_in_series(board.conditions, STAGE_SERIES)
            )
            return board.seeding if has_begun else ()
    return ()


def ranked_block(slots: Sequence[str], ids: bytes, seats: bytes) -> RankedBlock:
    """Reads a packed block's ranks. `slots` has its bots' names."""
    players, table = len(slots), sorted(slots)
    places = tuple(map(table.index, slots))
    # A seat starts with its slot and its rank. Slices of bytes are far quicker than unpacking.
    starts = [seat * SEAT.size + field for field in (0, 1) for seat in range(players)]
    columns = (seats[start :: players * SEAT.size] for start in starts)
    return RankedBlock([_ranks(places, match) for match in zip(*columns, strict=True)], ids)


def match_id(block: RankedBlock, place: int) -> str:
    start = place * 2 * ID_BYTES
    return block.ids[start : start + ID_BYTES].hex()


@lru_cache(2**16)
def _ranks(places: tuple[int, ...], slots_and_ranks: tuple[int, ...]) -> Ranks:
    slots, ranks = slots_and_ranks[: len(places)], slots_and_ranks[len(places) :]
    return tuple(rank for _, rank in sorted(zip((places[s] for s in slots), ranks, strict=True)))
