import copy
import json
import pickle
from collections import Counter
from itertools import permutations

import pytest

from arena_games.chance import KeyedLuck
from arena_games.game import (
    CHANCE,
    OVER,
    IllegalActionError,
    MalformedActionError,
    OptionError,
)
from arena_games.hanamikoji import CHARM, DECK, GEISHAS, Action, Event, Hanamikoji, Kind
from arena_games.match import Match
from support.hanamikoji import after, random_states
from support.reference import reference_file

GAME = Hanamikoji()
DEAL = "deal 3 001345 122456 56663465"
ROUND = [
    DEAL,
    *("discard 04", "gift 126", "take 2", "secret 0", "secret 5", "gift 133", "take 1"),
    *("compete 24|46", "take 46", "compete 55|66", "take 55", "discard 56"),
]


def texts(match):
    return [str(action) for action in match.legal_actions]


def scored(first, second, favour="-------", round_number=1, options=None):
    """The state after a round that ends with these cards, each side's first being its secret."""
    game, state = Hanamikoji(2, options), after(*ROUND[:-1]).state
    sides = tuple(
        side._replace(secret=int(cards[0]), placed=tuple(cards[1:].count(str(g)) for g in GEISHAS))
        for side, cards in zip(state.sides, (first, second), strict=True)
    )
    markers = tuple(None if holder == "-" else int(holder) for holder in favour)
    state = state._replace(sides=sides, favour=markers, round=round_number)
    return game.apply(state, game.parse_action(ROUND[-1]))


def markers(state):
    return "".join("-" if holder is None else str(holder) for holder in state.favour)


def test_seat_0_starts_and_has_drawn_the_top_card():
    match = after(DEAL)
    assert match.seat == 0
    assert match.view(0).hand == (0, 0, 1, 3, 4, 5, 5)
    assert match.view(1).hand == (1, 2, 2, 4, 5, 6)
    assert match.view(0).pile_size == 7


def test_each_action_is_used_once_a_round():
    match = after(DEAL, "secret 0", "secret 1")
    assert {action.kind for action in match.legal_actions} == {"discard", "gift", "compete"}
    with pytest.raises(IllegalActionError):
        match.play_text(0, "secret 0")


def test_only_cards_in_hand_can_be_played():
    with pytest.raises(IllegalActionError):
        after(DEAL, "discard 11")


def test_taking_draws_no_card_and_the_taker_then_has_its_turn():
    offered = after(DEAL, "gift 013")
    assert (offered.seat, offered.view(1).hand) == (1, (1, 2, 2, 4, 5, 6))
    assert texts(offered) == ["take 0", "take 1", "take 3"]
    taken = after(DEAL, "gift 013", "take 1")
    assert (taken.seat, taken.view(1).hand) == (1, (1, 2, 2, 4, 5, 6, 6))
    assert taken.view(1).placed == (0, 1, 0, 0, 0, 0, 0)
    assert taken.view(0).placed == (1, 0, 0, 1, 0, 0, 0)


def test_a_competition_gives_each_side_a_pair():
    view = after(DEAL, "compete 05|35", "take 35").view(0)
    assert view.placed == (1, 0, 0, 0, 0, 1, 0)
    assert view.opponent_placed == (0, 0, 0, 1, 0, 1, 0)


def test_copies_of_a_card_make_one_choice_and_a_forced_choice_is_still_asked():
    assert texts(after(DEAL, "gift 055")) == ["take 0", "take 5"]
    assert texts(after(DEAL, "compete 05|05")) == ["take 05"]
    assert texts(after(*ROUND[:-1])) == ["discard 56"]


def test_seven_different_cards_give_the_most_actions():
    assert len(after("deal 6 012345 012345 63455666").legal_actions) == 168


@pytest.mark.parametrize("seed", range(5))
def test_legal_actions_are_every_way_to_lay_down_cards_in_order(seed):
    sizes = {Kind.SECRET: 1, Kind.DISCARD: 2, Kind.GIFT: 3, Kind.COMPETE: 4}
    for state in random_states(seed):
        if state.actor >= 0 and not state.offer:
            side = state.sides[state.actor]
            every = {Action(k, c) for k in side.unused for c in permutations(side.hand, sizes[k])}
            ordered = sorted(every, key=lambda action: (len(action.cards), action.cards))
            assert list(GAME.legal_actions(state)) == ordered


def test_scoring_counts_secrets_and_not_discards():
    state = after(*ROUND).state
    assert [side.placed for side in state.sides] == [(1, 0, 1, 2, 1, 0, 3), (0, 2, 1, 0, 1, 3, 1)]
    assert markers(state) == "01-0-10"
    assert state.history[-2:] == (Event(0, Kind.REVEAL, [0]), Event(1, Kind.REVEAL, [5]))


def test_without_a_winner_the_other_seat_starts_afresh_and_the_markers_stay():
    assert after(*ROUND).seat == CHANCE
    view = after(*ROUND, DEAL).view(1)
    assert (view.actor, view.round, view.hand) == (1, 2, (1, 2, 2, 4, 5, 5, 6))
    assert (view.secret, view.discards, sum(view.placed), len(view.unused)) == (None, (), 0, 4)
    assert view.favour == (0, 1, None, 0, None, 1, 0)


def test_a_tie_leaves_a_marker_even_at_no_cards_and_a_majority_moves_it():
    assert markers(scored("13455666", "13445566", favour="010-0-1")) == "010-1-0"


def test_eleven_charm_wins():
    state = scored("66553012", "65012444")
    assert (state.actor, GAME.result(state)) == (OVER, ((1, 2), (12, 3)))


def test_four_geishas_win_without_more_charm():
    state = scored("55666344", "01233446")
    assert markers(state) == "1111-00"
    assert (state.actor, GAME.result(state)) == (OVER, ((2, 1), (9, 9)))


def test_eleven_charm_beats_four_geishas():
    state = scored("01233566", "44555666")
    assert markers(state) == "0000111"
    assert (state.actor, GAME.result(state)) == (OVER, ((2, 1), (9, 12)))


@pytest.mark.parametrize(
    ("favour", "ranks"),
    [("000--11", (1, 2)), ("00---11", (2, 1)), ("01-01--", (1, 1)), ("-------", (1, 1))],
)
def test_after_the_last_round_geishas_count_then_charm_then_it_is_a_draw(favour, ranks):
    level = "01234566"
    assert scored(level, level, favour, 2, {"max_rounds": 3}).actor == CHANCE
    state = scored(level, level, favour, 3, {"max_rounds": 3})
    assert (state.actor, GAME.result(state).ranks) == (OVER, ranks)


def test_the_default_limit_is_fifty_rounds():
    level = "01234566"
    assert [scored(level, level, round_number=n).actor for n in (49, 50)] == [CHANCE, OVER]


@pytest.mark.parametrize("value", [0, -1, 2.5, "3", True, None, [3], 1_000_001])
def test_a_wrong_max_rounds_is_refused(value):
    with pytest.raises(OptionError, match="whole number from 1") as caught:
        Hanamikoji(2, {"max_rounds": value})
    assert caught.value.key == "max_rounds"


def test_other_options_and_table_sizes_are_refused():
    with pytest.raises(OptionError, match="no option 'rounds'"):
        Hanamikoji(2, {"rounds": 3})
    with pytest.raises(OptionError, match="for 2 players, not 3"):
        Hanamikoji(3)


@pytest.mark.parametrize(
    "text",
    [
        *("", "secret", "secret 7", "secret 01", "secret  0", "secret 0\n", "secret ٣", "Gift 126"),
        *("gift 621", "gift 000", "compete 46|24", "compete 2446", "take 123", "reveal 1"),
        *("deal 1", "deal 3 001345 122456 5666346"),
    ],
)
def test_malformed_texts_are_refused(text):
    with pytest.raises(MalformedActionError):
        GAME.parse_action(text)


@pytest.mark.parametrize("text", ["deal 6 001345 122456 56663465", "deal 3 010345 122456 56663465"])
def test_a_deal_is_the_whole_deck_with_sorted_hands(text):
    with pytest.raises(IllegalActionError):
        after(text)


def test_equal_actions_are_one_object_however_they_are_made():
    action = Action(Kind.COMPETE, [6, 4, 4, 2])
    assert (str(action), repr(action)) == ("compete 24|46", "<compete 24|46>")
    assert GAME.parse_action("compete 24|46") is action
    assert pickle.loads(pickle.dumps(action)) is copy.deepcopy(action) is action
    assert copy.deepcopy(view := after(*ROUND).view(0)) == view
    with pytest.raises(AttributeError):
        action.cards = ()


@pytest.mark.parametrize(("name", "count"), [("random", 200), ("recorded", 11)])
def test_reference_matches_replay(name, count):
    lines = reference_file(f"matches/hanamikoji_{name}.jsonl").read_text().splitlines()
    assert len(lines) == count
    for expected in map(json.loads, lines):
        match = Match(Hanamikoji(2, expected["options"]), None)
        for move in expected["moves"]:
            assert match.seat == (CHANCE if move["seat"] is None else move["seat"])
            assert len(match.legal_actions) == move.get("legal", 0)
            match.play_text(move["seat"], move["action"])
        assert match.over
        assert match.record().ranks == tuple(seat["rank"] for seat in expected["seats"])
        assert match.record().scores == tuple(seat["score"] for seat in expected["seats"])


def test_deals_put_each_card_in_each_place_as_often_as_chance_would():
    count, start = 8000, GAME.start()
    deals = [GAME.sample_chance(start, KeyedLuck(str(n).encode(), "round 1")) for n in range(count)]

    def chi_square(observed, shares):
        total = sum(observed.values())
        return sum((observed[key] - total * p) ** 2 / (total * p) for key, p in shares.items())

    singles = {geisha: CHARM[geisha] / 21 for geisha in GEISHAS}
    places = [[deal.removed for deal in deals], *zip(*(deal.pile for deal in deals), strict=True)]
    places += [[card for deal in deals for card in deal.hands[seat]] for seat in (0, 1)]
    # The limits are the 99.99th percentiles, for 6 and 48 degrees of freedom.
    assert max(chi_square(Counter(place), singles) for place in places) < 27.9
    pairs = {pair: ways / (21 * 20) for pair, ways in Counter(permutations(DECK, 2)).items()}
    assert chi_square(Counter(deal.pile[:2] for deal in deals), pairs) < 93.3
    assert chi_square(Counter((deal.removed, deal.pile[-1]) for deal in deals), pairs) < 93.3
