import pytest

from arena_games.record import Record
from arena_tournament.hosting.deals import fixture
from arena_tournament.league.boards import MOST_SEATS
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.store.packing import pack, unpack


@pytest.mark.parametrize("players", [16, 17, 33, MOST_SEATS])
def test_a_large_table_is_dealt_and_stored(players):
    dealt = fixture(bytes(32), 0, players, paired=False)
    assert len(set(dealt.seeds)) == players
    assert dealt.seeds[:2] == fixture(bytes(32), 0, 2, paired=False).seeds
    seats = tuple(
        PlayedSeat(slot, 1, 0.0, seed) for slot, seed in zip(dealt.slots, dealt.seeds, strict=True)
    )
    record = Record([], tuple(range(1, players + 1)), None, ())
    [stored] = unpack(pack([PlayedMatch(dealt.match_id, dealt.deal_id, seats, record)]))
    assert (stored.seats, stored.record) == (seats, record)
