import pytest

from support.pigs import Position


def test_finished_houses_score_their_tiles_plus_one_a_house_and_one_a_pot():
    position = Position(["sD* wW bR*", "sW sR", "bD* bW"], ["bD"])
    assert position.result.scores == (9 + 1 + 2 + 4 + 1, 0)


def test_a_tie_goes_to_more_finished_houses_and_is_then_shared():
    ten = ["sD wW bR"]
    position = Position(["sD sR", "sW sR"], ten, [*ten, "sD", "sW"], ["bD bR"])
    assert position.result == ((1, 2, 2, 4), (10, 10, 10, 9))


@pytest.mark.parametrize(
    ("first", "second", "scores"),
    [
        (["sD sR"], ["sD sR"], (4, 4)),
        (["sD* sR"], ["sD sR"], (4 + 3, 4)),
        (["sD sR", "sW sR"], ["sD sR"], (8 + 3, 4)),
        (["sD sW wR"], ["bD bR"], (7 + 3, 8)),
        (["sD sR", "sD* sW sW"], ["sD sR"], (4, 4)),
        (["sD* sR"], [], (4 + 9, 0)),
        ([], [], (0, 0)),
    ],
    ids=["ties", "pots", "houses", "height", "unfinished", "all three", "nothing built"],
)
def test_three_cards_go_to_sole_leaders(first, second, scores):
    assert Position(first, second, advanced=True).result.scores == scores


@pytest.mark.parametrize(
    ("walls", "roof", "cards"),
    [
        ("sD sW", "straw", ("straw",)),
        ("wD wW wW", "wood", ("wood",)),
        ("bD bW", "brick", ("brick",)),
        ("sD", "straw", ()),
        ("sW sW", "straw", ()),
        ("sD wW", "straw", ()),
        ("sD sW", "wood", ()),
    ],
)
def test_a_card_needs_all_three_parts_in_one_material(walls, roof, cards):
    position = Position([walls], [], advanced=True).keep("RRRRD").play(f"build {roof} roof 0")
    assert position.view.players[0].rewards == cards


def test_there_are_no_cards_without_advanced():
    position = Position(["sD sW"], []).keep("RRXWD").play("build straw roof 0")
    assert position.view.players[0][1:] == ((), 7)


def test_only_the_first_such_house_wins_the_card():
    position = Position(["sD sW"], ["sD sW"], advanced=True)
    position.keep("RRXWD").play("build straw roof 0").keep("RRXWD").play("build straw roof 0")
    assert position.view.scores == (8, 6)


def test_a_card_outlives_its_house():
    position = Position(["sD sW"], [], advanced=True).keep("RRXWD").play("build straw roof 0")
    position.play("roll XXDDD", "blow 0 0", "spin straw")
    assert position.view.players[0] == ((), ("straw",), 2)


def test_a_house_that_the_wolf_makes_pure_wins_no_card():
    position = Position([], ["wD sW wW wR"], advanced=True)
    assert position.play("roll XXDDD", "blow 1 0", "spin straw").view.players[1].rewards == ()


def test_the_wolf_can_move_a_card_to_a_third_seat():
    position = Position([], ["sD sW bR"], ["wD wR"], advanced=True)
    assert position.view.scores == (0, 8 + 3, 6)
    assert position.play("roll XXDDD", "blow 1 0", "spin brick").view.scores == (0, 0, 6 + 6)
