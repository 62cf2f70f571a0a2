import pytest

from arena_bots.builtin.three_little_pigs.greedy import choose
from arena_bots.local import play_match
from support.pigs import SETUPS, Position


def test_it_keeps_roofs_only_when_it_has_a_house_for_one():
    assert choose(Position(["sD"], []).play("roll RRXWD").turn) == "reroll 34"
    assert choose(Position([], []).play("roll RRXWW").turn) == "reroll 01"


def test_it_builds_a_wall_on_its_biggest_house_before_the_roof():
    position = Position(["sD", "bD"], []).keep("WWRRR")
    assert choose(position.turn) == "build straw window 1"
    assert choose(position.play("build straw window 1").turn) == "build wood roof 1"


def test_it_blows_where_most_points_are_at_risk():
    position = Position([], ["bD bR", "sD"], ["sD sW sR"]).play("roll XXDDD")
    assert choose(position.turn) == "blow 2 0"


@pytest.mark.parametrize(("players", "options"), SETUPS)
def test_it_plays_every_setup_to_the_end(players, options):
    record = play_match("three_little_pigs", ["greedy"] * players, options=options)
    assert len(record.moves) < 1000


def test_it_wins_85_percent_against_random():
    wins = 0
    for seed in range(150):
        wins += play_match("three_little_pigs", ["greedy", "random"], seed=seed).ranks == (1, 2)
        wins += play_match("three_little_pigs", ["random", "greedy"], seed=seed).ranks == (2, 1)
    assert wins >= 0.85 * 300
