"""A bot's matches on the ladder, whichever of its versions played them."""

from collections.abc import Iterator

from arena_tournament.model.ladder import CHALLENGE, LADDER
from arena_tournament.model.match import StoredMatch
from arena_tournament.store.packing import SEAT
from arena_tournament.store.reader import WHOLE_BLOCKS, Results


class LadderMatches(Results):
    """A folder's results, with a team's share of its ladder. Bots go by their identities.

    Every list starts with the latest match, and reads no more blocks than are asked of it.
    """

    def matches_of(self, identity: str) -> Iterator[StoredMatch]:
        """Yields a bot's rated matches, on all boards."""
        for block, _, _ in self._blocks_of(identity):
            yield from reversed(self._block(block))

    def faults_of(self, identity: str) -> Iterator[tuple[StoredMatch, int]]:
        """Yields each rated match in which the bot faulted, with its seat."""
        for block, slot, seats in self._blocks_of(identity):
            # A seat's row starts with its slot, its rank and its fault.
            slots, faults = seats[:: SEAT.size], seats[2 :: SEAT.size]
            if any(faults) and any(f for s, f in zip(slots, faults, strict=True) if s == slot):
                for match in reversed(self._block(block)):
                    seat = [played.slot for played in match.seats].index(slot)
                    if any(fault.seat == seat for fault in match.record.faults):
                        yield match, seat

    def challenge_matches(self, challenge: int) -> list[StoredMatch]:
        """Lists the matches of the challenge with this id, in the order played."""
        tables = "SELECT id FROM tables WHERE series = ? AND round = ?"
        rows = self._rows(f"{WHOLE_BLOCKS} WHERE tables.id IN ({tables})", CHALLENGE, challenge)
        return [match for row in rows for match in self._unpack(row)]

    def _blocks_of(self, identity: str) -> Iterator[tuple[int, int, bytes]]:
        """Yields each block's id, the bot's slot in it, and its seats."""
        own = {str(key) for key, version in self._versions.items() if version.identity == identity}
        for table, versions in self._rows(
            "SELECT id, versions FROM tables WHERE series = ? ORDER BY id DESC", LADDER
        ):
            if found := own.intersection(keys := versions.split(",")):
                query = 'SELECT id, seats FROM blocks WHERE "table" = ? ORDER BY first DESC'
                slot = keys.index(found.pop())
                yield from ((block, slot, seats) for block, seats in self._rows(query, table))

    def _block(self, block: int) -> list[StoredMatch]:
        (row,) = self._rows(f"{WHOLE_BLOCKS} WHERE blocks.id = ?", block)
        return self._unpack(row)
