"""Which tables the ladder chooses, and when it rests."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from testbed.ladder_simulation import BOARD, SimulatedLadder, compare_with_random

from arena_tournament.model.ladder import CHALLENGE, PROVISIONAL_ERROR, SETTLED_ERROR
from arena_tournament.model.table import Round
from arena_tournament.schedule.ladder import LadderScheduler
from arena_tournament.schedule.ladder_field import Field
from arena_tournament.schedule.scheduler import NoBlock


def settled(elos, players=2):
    ladder = SimulatedLadder(elos, players)
    ladder.play()
    assert ladder.scheduler.is_settled(BOARD)
    return ladder


def matches_by_bot(played):
    return sum((Counter(dict.fromkeys(table, len(ranks))) for table, ranks in played), Counter())


@pytest.mark.parametrize("players", [2, 3, 5])
def test_it_rests_once_every_rating_is_sure(players):
    ladder = settled(np.linspace(1300, 1700, 10), players)
    assert max(rating.error for rating in ladder.ratings().ranked) < 1.2 * SETTLED_ERROR
    assert all(len(set(table)) == players for table, _ in ladder.played)
    assert all(len(ranks) % players == 0 for _, ranks in ladder.played)
    assert ladder.scheduler.next_block(2) is NoBlock.NOTHING_YET


def test_even_sweeps_are_settled():
    assert settled([0, 5000, 10000]).matches < 8000


def test_too_few_for_a_table_wait():
    assert settled([1500, 1500], players=3).matches == 0


def test_a_new_version_goes_first_and_mostly_meets_its_neighbours():
    ladder = SimulatedLadder(np.linspace(900, 2100, 25))
    ladder.play(lambda: ladder.matches > 3000)
    new, before = ladder.replace(0, 1900), len(ladder.played)
    ladder.play(lambda: ladder.field.versions[new].matches > 60)
    assert all(new in table for table, _ in ladder.played[before:])
    ladder.play()
    assert not any(0 in table for table, _ in ladder.played[before:])
    met = matches_by_bot(one for one in ladder.played if new in one[0])
    own = met.pop(new)
    far = sum(count for bot, count in met.items() if abs(ladder.elos[bot] - 1900) > 400)
    assert 0 < far < own / 5


def test_a_slow_version_holds_up_nobody():
    ladder = SimulatedLadder([1500] * 16)
    ladder.seconds[0] = 10
    ladder.play(lambda: ladder.field.unsettled <= {0})
    assert matches_by_bot(ladder.played)[0] < 20
    ladder.play()
    assert max(len(ranks) for table, ranks in ladder.played[50:] if 0 in table) == 2
    assert not ladder.field.unsettled


def test_a_settled_version_that_begins_to_hang_is_soon_avoided():
    ladder = settled([1500] * 8)
    ladder.seconds[0], before = 1, len(ladder.played)
    for old in range(1, 5):
        ladder.replace(old, 1500)
        ladder.play()
    assert 0 < sum(0 in table for table, _ in ladder.played[before:]) <= 2


def test_a_settled_version_that_begins_to_crash_gives_no_false_gain():
    ladder = settled([1500] * 3)
    ladder.elos[0], before = -5000, len(ladder.played)
    ladder.crashing.add(0)
    new = ladder.replace(1, 1500)
    ladder.play()
    assert sum(0 in table for table, _ in ladder.played[before:]) <= 2
    assert ladder.ratings().gap_interval(new, 1).lower < 0


def test_an_upload_does_not_wait_for_a_new_field_to_be_rated():
    ladder = SimulatedLadder(np.linspace(1300, 1700, 60))
    ladder.play(lambda: ladder.matches > 200)
    new = ladder.replace(30, 1500)
    ladder.play(lambda: ladder.field.versions[new].matches >= 250)
    # Equal shares would take 7,500.
    assert ladder.matches < 2500


def test_groups_that_settled_apart_are_joined():
    ladder = SimulatedLadder([1400, 1450, 1500, 1550])
    for current in ([0, 1], [2, 3], range(4)):
        ladder.field.set_current(current)
        ladder.play()
    assert {rating.pool for rating in ladder.ratings().ranked} == {0}


@pytest.mark.parametrize(("bots", "players", "elo"), [(8, 2, 100), (4, 3, 100), (2, 2, 300)])
def test_gains_are_measured_even_if_all_change_at_once(bots, players, elo):
    ladder = settled(np.linspace(1400, 1600, bots), players)
    successors = {old: ladder.replace(old, ladder.elos[old] + elo) for old in range(bots)}
    ladder.play()
    ratings = ladder.ratings()
    assert {rating.pool for rating in ratings.ranked} == {0}
    for old, new in successors.items():
        gain = ratings.gap(new, old)
        assert gain.error < PROVISIONAL_ERROR and abs(gain.elo - elo) < 1.5 * gain.error
        assert not any({old, new} <= set(table) for table, _ in ladder.played)
    assert not ladder.field.links


def test_many_workers_play_little_more_than_two():
    many = SimulatedLadder([1500] * 4)
    many.play(workers=500)
    assert many.matches < 1.5 * settled([1500] * 4).matches


def test_boards_take_turns_and_every_table_has_a_round_of_its_own():
    ladder, other = SimulatedLadder([1500] * 2), Field(2)
    other.add(0), other.add(1), other.set_current([0, 1])
    scheduler = LadderScheduler({BOARD: ladder.field, "other": other}, ladder, last_round=7)
    blocks = [scheduler.next_block(4) for _ in range(4)]
    assert [block.round.number for block in blocks] == [8, 9, 10, 11]
    assert other.versions[0].in_play == ladder.field.versions[0].in_play > 0


def test_deals_that_had_no_time_are_dropped():
    ladder = SimulatedLadder([1500] * 2)
    block = ladder.scheduler.next_block(1)
    assert ladder.scheduler.take_back(replace(block, numbers=block.numbers[2:]))
    ladder.finish(replace(block, numbers=block.numbers[:2]))
    assert [(one.matches, one.in_play) for one in ladder.field.versions.values()] == [(2, 0)] * 2


def test_tables_whose_workers_keep_failing_are_put_aside():
    scheduler = SimulatedLadder([1500] * 2).scheduler
    for _ in range(3):
        scheduler.take_loss(scheduler.next_block(1))
    assert scheduler.next_block(1) is NoBlock.NOTHING_YET
    scheduler.forget_losses()
    assert scheduler.next_block(1) is not NoBlock.NOTHING_YET


def test_an_unrated_block_goes_first_and_teaches_nothing():
    ladder = SimulatedLadder([1500] * 2)
    ladder.scheduler.unrated.append(
        asked := ladder.block(BOARD, [0, 1], range(4), Round(CHALLENGE, 1))
    )
    assert ladder.scheduler.next_block(1) is asked
    ladder.finish(asked)
    ladder.scheduler.take_loss(asked)
    assert list(ladder.scheduler.lost) == [asked] and not ladder.field.versions[0].matches


@pytest.mark.slow
def test_it_ranks_as_well_as_random_pairing_from_fewer_matches():
    # `make simulate` has enough ladders to hold these to 0.7 and 93%.
    found = compare_with_random(matches_each=300, ladders=6)
    assert found.share < 0.8 and found.coverage > 0.92
