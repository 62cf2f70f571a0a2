import json

import pytest

from arena_games.game import IllegalActionError
from arena_games.match import Match
from arena_games.three_little_pigs import ThreeLittlePigs
from support.pigs import Position, house
from support.reference import reference_file


def turn_has_passed(position):
    view = position.view
    return (view.turns_played, view.active_seat, view.phase, view.dice) == (1, 1, "roll", ())


def test_any_set_of_dice_may_be_rerolled():
    legal = Position([], []).play("roll DDWRR").legal
    assert len(set(legal)) == 32
    assert legal[:3] == ["stop", "reroll 0", "reroll 1"]
    assert legal[-1] == "reroll 01234"


def test_a_wolf_is_never_rerolled():
    legal = Position([], []).play("roll DXWRR").legal
    assert len(legal) == 16
    assert not any("1" in action for action in legal)


def test_a_die_kept_earlier_may_be_rerolled():
    assert "reroll 01" in Position([], []).play("roll DDWRR", "reroll 2", "roll DDRRR").legal


def test_rolling_ends_after_two_rerolls():
    position = Position([], []).play("roll DDWRR", *["reroll 2", "roll DDWRR"] * 2)
    assert position.legal == ["build straw door new", "done"]


def test_kept_dice_cannot_change():
    with pytest.raises(IllegalActionError):
        Position([], []).play("roll DDWRR", "reroll 2", "roll WDWRR")


@pytest.mark.parametrize("text", ["spin wood", "piles" + " 0001" * 9])
def test_chance_cannot_do_something_else_than_roll(text):
    with pytest.raises(IllegalActionError):
        Position([], []).play(text)


def test_a_shuffle_must_have_the_right_pots():
    with pytest.raises(IllegalActionError):
        Match(ThreeLittlePigs(), None).play_text(None, "piles 0011" + " 0001" * 8)


@pytest.mark.parametrize(
    "moves", [["roll XXWRR"], ["roll XXXRR"], ["roll XDWRR", "reroll 1", "roll XXWRR"]]
)
def test_two_wolves_make_the_wolf_at_once(moves):
    position = Position(["sD"], ["sD", "wW bR"], [], ["bW"]).play(*moves)
    assert position.legal == ["blow 1 0", "blow 1 1", "blow 3 0"]


def test_a_wolf_with_no_house_to_name_passes():
    assert turn_has_passed(Position(["sD"], []).play("roll XXWWW"))


def test_a_cheaper_tile_or_none_may_be_bought():
    assert Position([], []).keep("WWWWD").legal == [
        "build straw window new",
        "build wood window new",
        "build brick window new",
        "done",
    ]


def test_each_die_is_spent_once():
    position = Position([], []).keep("WWWWW").play("build straw window new")
    assert position.view.unspent == ("window",) * 3
    assert "build brick window 0" not in position.legal
    assert turn_has_passed(position.play("build wood window 0"))


def test_two_equal_tiles_come_off_the_top_in_order():
    position = Position([], [], piles={"sW": "010"}).keep("WWWWD")
    position.play("build straw window new")
    assert position.view.pile("straw", "window").top_has_pot
    position.play("build straw window 0")
    assert position.houses(0) == [house("sW sW*")]
    assert position.view.pile("straw", "window")[2:] == (1, 0, False)


def test_an_empty_pile_sells_nothing():
    position = Position([], [], piles={"sD": ""}).keep("DDDWR")
    assert position.legal == ["build wood door new", "done"]


def test_a_door_goes_underneath_a_house_that_has_none():
    position = Position(["sD", "wW", "sW sR"], []).keep("DDXWR")
    assert position.legal == ["build straw door 1", "build straw door new", "done"]
    assert position.play("build straw door 1").houses(0)[1] == house("sD wW")


@pytest.mark.parametrize("houses", [[], ["sD sR"]])
def test_a_roof_needs_an_unfinished_house(houses):
    assert turn_has_passed(Position(houses, []).keep("RRRRR"))


def test_a_house_started_in_this_turn_can_be_roofed():
    position = Position([], []).keep("DDRRR").play("build straw door new", "build wood roof 0")
    assert position.houses(0) == [house("sD wR")]
    assert position.view.scores == (6, 0)


@pytest.mark.parametrize(
    ("before", "spin", "after"),
    [
        ("sD wW sW bR", "straw", ["wW bR"]),
        ("sD wW sW bR", "brick", ["sD wW sW"]),
        ("sD sW bR", "wood", ["sD sW bR"]),
        ("sD sW bR", "straw", []),
        ("wW", "wood", []),
    ],
)
def test_the_wolf_takes_one_material_from_one_house(before, spin, after):
    position = Position([], [before, "sD wW bW"]).play("roll XXDDD", "blow 1 0", f"spin {spin}")
    assert position.houses(1) == [*map(house, after), house("sD wW bW")]
    assert sum(pile.tiles_left for pile in position.view.piles) == 36
    assert turn_has_passed(position)


def test_a_house_that_lost_its_roof_scores_nothing_and_can_grow():
    position = Position([], ["bD sR"]).play("roll XXDDD", "blow 1 0", "spin straw")
    assert position.view.scores == (0, 0)
    assert "build straw window 0" in position.keep("WWXDR").legal


@pytest.mark.parametrize(
    ("players", "options", "over"),
    [
        (2, {}, True),
        (3, {}, False),
        (3, {"piles_to_end": 2}, True),
        (2, {"piles_to_end": 3}, False),
    ],
)
def test_the_match_ends_after_the_turn_that_empties_enough_piles(players, options, over):
    position = Position(*[[]] * players, piles={"bR": "", "sD": "0"}, **options).keep("DDXRR")
    assert not position.play("build straw door new").match.over
    assert position.play("build straw roof 0").match.over == over


def test_the_match_ends_after_max_turns():
    position = Position([], [], max_turns=3).play("roll XXDDD", "roll XXDDD")
    assert not position.match.over
    assert position.play("roll XXDDD").match.over
    assert position.result == ((1, 1), (0, 0))


def test_history_has_every_public_event():
    position = Position([], [], piles={"sD": "1000"}).keep("DDXWR").play("build straw door new")
    position.play("roll XDDDD", "reroll 14", "roll XXDDW", "blow 0 0", "spin wood")
    assert list(map(str, position.view.history)) == [
        "seat 0: roll DDXWR",
        "seat 0: stop",
        "seat 0: build straw door new (pot)",
        "seat 1: roll XDDDD",
        "seat 1: reroll 14",
        "seat 1: roll XXDDW",
        "seat 1: blow 0 0",
        "seat 1: spin wood",
    ]


def test_reference_matches_replay():
    lines = reference_file("matches/three_little_pigs_random.jsonl").read_text().splitlines()
    assert len(lines) == 80
    for reference in map(json.loads, lines):
        match = Match(ThreeLittlePigs(len(reference["seats"]), reference["options"]), None)
        for move in reference["moves"]:
            assert len(match.legal_actions) == move.get("legal", 0)
            match.play_text(move["seat"], move["action"])
        assert match.over
        record = match.record()
        assert list(record.ranks) == [seat["rank"] for seat in reference["seats"]]
        assert list(record.scores) == [seat["score"] for seat in reference["seats"]]
