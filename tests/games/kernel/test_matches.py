import copy
from random import Random

import pytest
from testbed.kernels import GAMES, compare_with_rules

from arena_games.game import OVER
from arena_games.kernel.matches import ILLEGAL_INDEX, KernelMatches
from arena_games.match import Match
from arena_games.record import FaultKind
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2
from support.kernels import required_kernel

pytestmark = pytest.mark.parametrize("name", GAMES)
ROOM = 2**20


def started(name, count, players=2):
    matches = KernelMatches(required_kernel(name), game_class(name)(players))
    seats = [1] * players, [(100, 200)] * players
    return matches, [matches.start(f"m{n}", b"key %d" % n, *seats)[0] for n in range(count)]


def turns_of(matches, numbers, first_id=1, room=ROOM):
    data, count = matches.turns(numbers, first_id, room)
    turns = arena_pb2.PlayResponse.FromString(data).turns
    assert len(turns) == count
    return turns


def test_the_kernel_plays_as_the_rules_do_with_any_options(name):
    required_kernel(name)
    assert compare_with_rules(name, 50, seed=1) > 500


def test_matches_in_one_batch_end_as_each_does_alone(name):
    (matches, numbers), rng = started(name, 30), Random(1)
    alone = {number: Match(matches.game, b"key %d" % number) for number in numbers}
    while numbers:
        rng.shuffle(numbers)
        turns = turns_of(matches, numbers, 7)
        assert [(t.turn_id, t.match_id) for t in turns] == [
            (7 + place, f"m{number}") for place, number in enumerate(numbers)
        ]
        indices = [rng.randrange(turn.action_count) for turn in turns]
        seats = matches.play(numbers, indices, 0.5)
        for number, index, seat in zip(list(numbers), indices, seats, strict=True):
            alone[number].play(index)
            assert seat == alone[number].seat
            if seat == OVER:
                numbers.remove(number)
                finished = matches.finish(number)
                assert finished.record() == alone[number].record()
                assert finished.seconds == [count / 2 for count in finished.decisions]
    assert len(matches) == 0


def test_a_message_holds_what_fits_and_at_least_one_turn(name):
    matches, numbers = started(name, 8)
    three, _ = matches.turns(numbers[:3], 1, ROOM)
    assert matches.turns(numbers, 1, len(three) + 1) == (three, 3)
    assert len(turns_of(matches, numbers, room=len(three))) == 2
    assert len(turns_of(matches, numbers, room=1)) == 1


def test_a_withdrawn_match_takes_its_fault_as_one_played_in_python(name):
    players = max(game_class(name).player_counts)
    matches, numbers = started(name, 1, players)
    expected = Match(matches.game, b"key 0")
    for _ in range(5):
        matches.play(numbers, [0])
        expected.play(0)
    withdrawn = matches.withdraw(0)
    assert sum(withdrawn.decisions) == 5
    for match in (expected, withdrawn.match):
        match.charge(FaultKind.TIMEOUT, "late")
        while not match.over:
            match.play(len(match.moves) % len(match.legal_actions))
    assert withdrawn.match.record() == expected.record()


def test_an_illegal_index_changes_only_its_own_answer(name):
    matches, numbers = started(name, 3)
    before = turns_of(matches, numbers)
    seats = matches.play(numbers, [before[0].action_count, 0, 2**32 - 1])
    assert [seat == ILLEGAL_INDEX for seat in seats] == [True, False, True]
    after = turns_of(matches, numbers)
    assert [a == b for a, b in zip(before, after, strict=True)] == [True, False, True]


@pytest.mark.parametrize("number", [1, 2, 10**6, 2**32 - 1, 2**32, -1, -(2**32)])
def test_a_number_that_is_not_in_play_is_refused(name, number):
    matches, _ = started(name, 2)
    matches.withdraw(1)
    before = matches.turns([0], 1, ROOM)
    for call in (
        lambda: matches.turns([0, number], 1, ROOM),
        lambda: matches.play([0, number], [0, 0]),
        lambda: matches.finish(number),
        lambda: matches.withdraw(number),
        lambda: matches.observation(number, 0),
        lambda: matches.observation(0, number if number != 1 else 2),
    ):
        with pytest.raises(ValueError):
            call()
    assert matches.turns([0], 1, ROOM) == before


def test_wrong_arguments_raise(name):
    matches, numbers = started(name, 2)
    with pytest.raises(ValueError, match="cannot take"):
        matches.play(numbers, [0])
    with pytest.raises(ValueError, match="from 0"):
        matches.play(numbers, [0, -1])
    with pytest.raises(TypeError):
        matches.play(numbers, [0, None])
    with pytest.raises(ValueError, match="not over"):
        matches.finish(0)
    with pytest.raises(ValueError, match="needs a seed"):
        matches.start("m", b"", [1], [(0, 0)])
    with pytest.raises(ValueError, match="64 bytes"):
        matches.start("m", bytes(65), [1, 1], [(0, 0)] * 2)
    with pytest.raises(TypeError):
        copy.copy(matches)
    while matches.play([0], [turns_of(matches, [0])[0].action_count // 2])[0] != OVER:
        pass
    assert list(matches.play([0], [0])) == [ILLEGAL_INDEX]
    with pytest.raises(ValueError):
        matches.turns([0], 1, ROOM)
