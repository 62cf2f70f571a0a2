import random
from collections import Counter

import pytest

from arena_games.chance import KeyedLuck, shuffled
from arena_games.game import IllegalActionError
from arena_games.match import Match, replay
from arena_games.messages import match_end, turn_seed
from arena_games.record import FaultKind
from arena_games.registry import game_class
from arena_games.wire import nested, payload_span

PIGS = game_class("three_little_pigs")


def play_until(match, done):
    rng = random.Random(1)
    while not match.over and not done():
        match.play(rng.randrange(len(match.legal_actions)))


def test_a_fault_ends_a_two_player_match_without_scores():
    match = Match(game_class("hanamikoji")(), b"key")
    match.charge(FaultKind.TIMEOUT, "slow")
    record = match.record()
    assert match.over
    assert (record.ranks, record.scores, record.faults[0].move) == ((2, 1), None, 1)


def test_a_stand_in_finishes_the_match_and_the_later_fault_ranks_higher():
    match = Match(PIGS(4), b"key")
    for seat in (2, 0):
        play_until(match, lambda seat=seat: match.seat == seat)
        match.charge(FaultKind.CRASH, "gone")
    asked = set()
    play_until(match, lambda: asked.add(match.seat))
    record = match.record()
    assert asked == {1, 3}
    assert (record.ranks[2], record.ranks[0]) == (4, 3)
    assert record.scores is not None
    assert any(seat == 2 for seat, _ in record.moves[record.faults[1].move :])
    *_, replayed = replay(match.game, record)
    assert replayed.record() == record


def test_the_last_sound_seat_wins_at_once():
    match = Match(PIGS(3), b"key")
    for seat in (0, 2):
        play_until(match, lambda seat=seat: match.seat == seat)
        match.charge(FaultKind.ERROR, "oops")
    assert match.record()[1:3] == ((3, 1, 2), None)


@pytest.mark.parametrize("index", [-1, 10**6])
def test_an_index_out_of_range_changes_nothing(index):
    match = Match(PIGS(2), b"key")
    before = match.state, list(match.moves)
    with pytest.raises(IllegalActionError, match=f"index {index}"):
        match.play(index)
    assert (match.state, match.moves) == before


def test_only_the_seat_at_fault_is_told_the_message():
    match = Match(game_class("hanamikoji")(), b"key")
    match.charge(FaultKind.ERROR, "my hand is 0123456")
    told = [match_end(match, match.record(), "id", seat).faults[0] for seat in (0, 1)]
    assert [(fault.kind, fault.message) for fault in told] == [
        ("error", "my hand is 0123456"),
        ("error", ""),
    ]


def test_luck_stays_even_beyond_one_digest():
    luck = KeyedLuck(b"key", "label")
    orders = Counter(tuple(shuffled("abc", luck)) for _ in range(6000))
    assert len(orders) == 6
    assert sum((count - 1000) ** 2 / 1000 for count in orders.values()) < 20


def test_a_seats_successive_seeds_are_unrelated():
    pairs = Counter((turn_seed(7, n) >> 30, turn_seed(7, n + 1) >> 30) for n in range(16000))
    assert len(pairs) == 16
    assert sum((count - 1000) ** 2 / 1000 for count in pairs.values()) < 40


@pytest.mark.parametrize("size", [0, 127, 128, 16383, 16384, 70000])
def test_a_nested_field_is_found_again(size):
    data = b"xy" + nested(2, bytes(size))
    assert payload_span(data, 2) == (len(data) - size, len(data))
