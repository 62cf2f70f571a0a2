from arena_bots.builtin.hanamikoji.greedy import choose
from arena_bots.turn import Turn
from support.hanamikoji import after, share_won


def choice(*moves):
    match = after("deal 3 001345 122456 56663465", *moves)
    return str(choose(Turn.at(match.game, match.state)))


def test_it_takes_the_card_with_most_charm_when_all_are_level():
    assert choice("gift 015") == "take 5"


def test_it_prefers_turning_a_geisha_to_adding_to_a_lead():
    assert choice("gift 355", "take 3", "gift 245") == "take 4"


def test_it_wins_four_matches_in_five_against_random():
    assert share_won("greedy", "random", deals=250) >= 0.8
