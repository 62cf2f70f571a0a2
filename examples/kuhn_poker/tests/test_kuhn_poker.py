from fractions import Fraction
from itertools import product

import pytest
from kuhn_poker import Card, KuhnPoker, Play
from kuhn_poker.equilibrium import chance_of_adding_a_chip
from kuhn_poker.rules import DEALS

from arena_bots.local import play_match
from arena_games.conformance import check_game
from arena_games.game import OVER

GAME = KuhnPoker()


def after(moves):
    state = GAME.start()
    for text in moves.split(", "):
        state = GAME.apply(state, GAME.parse_action(text))
    return state


def test_conforms():
    check_game(KuhnPoker(), matches=50)


@pytest.mark.parametrize(
    ("moves", "scores"),
    [
        ("deal K J, check, check", (1, -1)),
        ("deal J Q, bet, call", (-2, 2)),
        ("deal J K, bet, fold", (1, -1)),
        ("deal K Q, check, bet, fold", (-1, 1)),
        ("deal Q J, check, bet, call", (2, -2)),
    ],
)
def test_the_five_endings(moves, scores):
    assert GAME.actor(after(moves)) == OVER
    assert GAME.result(after(moves)).scores == scores


def test_only_a_showdown_shows_the_other_card():
    assert GAME.view(after("deal Q J, bet, fold"), 0) == GAME.view(after("deal Q K, bet, fold"), 0)
    assert GAME.view(after("deal Q J, bet, call"), 0).shown == Card.JACK


def value_to_seat_0(*policies):
    def value(state):
        seat = GAME.actor(state)
        if seat == OVER:
            return GAME.result(state).scores[0]
        chance = policies[seat](GAME.view(state, seat))
        held, added = (value(GAME.apply(state, play)) for play in GAME.legal_actions(state))
        return (1 - chance) * held + chance * added

    return Fraction(sum(value(GAME.apply(GAME.start(), deal)) for deal in DEALS), len(DEALS))


def pure_policies(*histories):
    situations = list(product(histories, Card))
    for choices in product((0, 1), repeat=len(situations)):
        table = dict(zip(situations, choices, strict=True))
        yield lambda view, table=table: table[view.history, view.card]


def test_neither_seat_can_improve_on_the_equilibrium():
    equilibrium = chance_of_adding_a_chip
    as_seat_0 = pure_policies((), (Play.CHECK, Play.BET))
    as_seat_1 = pure_policies((Play.CHECK,), (Play.BET,))
    assert value_to_seat_0(equilibrium, equilibrium) == Fraction(-1, 18)
    assert max(value_to_seat_0(other, equilibrium) for other in as_seat_0) == Fraction(-1, 18)
    assert min(value_to_seat_0(equilibrium, other) for other in as_seat_1) == Fraction(-1, 18)


def test_the_entry_points_find_the_game_and_its_bot():
    records = [play_match("kuhn_poker", ["random", "equilibrium"], seed=n) for n in range(2000)]
    assert sum(record.scores[1] for record in records) > 0
