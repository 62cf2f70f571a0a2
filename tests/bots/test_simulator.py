import random
from collections import Counter

import pytest

from arena_bots import Turn
from arena_bots.simulator import Simulator, rank_rewards
from arena_games.game import CHANCE, OVER
from arena_games.match import Match
from arena_games.registry import game_class

TABLES = [("hanamikoji", 2, {"max_rounds": 2}), ("three_little_pigs", 3, {"advanced": True})]


def match_after(decisions, name, players=2, options=None):
    match, rng = Match(game_class(name)(players, options), b"deal"), random.Random(0)
    for _ in range(decisions):
        match.play(rng.randrange(len(match.legal_actions)))
    return match


def simulator_at(match, seed=0):
    return Simulator(Turn.at(match.game, match.state, seed=seed))


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_guesses_differ_and_agree_with_what_the_seat_has_seen(table):
    match = match_after(5, *table)
    simulator = simulator_at(match)
    guesses = {simulator.sample_state() for _ in range(20)}
    assert len(guesses) > 10
    assert {simulator.game.view(guess, match.seat) for guess in guesses} == {match.view(match.seat)}
    assert (simulator.game.players, simulator.game.options) == table[1:]


def test_the_true_state_is_drawn_as_often_as_it_should_be():
    match = match_after(10, "hanamikoji")
    simulator = simulator_at(match)
    guesses = Counter(simulator.sample_state() for _ in range(3000))
    assert guesses[match.state] > 0
    unseen = match.view(match.seat).unseen
    removed = Counter(guess.removed for guess in guesses.elements())
    for card in unseen:
        assert removed[card] / 3000 == pytest.approx(unseen.count(card) / len(unseen), abs=0.04)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_chance_moves_by_itself(table):
    simulator = simulator_at(match_after(0, *table))
    game, state, decisions = simulator.game, simulator.sample_state(), 0
    while game.actor(state) != OVER:
        state = simulator.play(state, simulator.luck.choice(game.legal_actions(state)))
        decisions += 1
        assert game.actor(state) != CHANCE
    assert simulator.moves >= decisions + (table[0] == "three_little_pigs")
    assert simulator.play_out(state) == game.result(state)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_playouts_follow_from_the_turns_seed(table):
    def results(seed):
        simulator = simulator_at(match_after(3, *table), seed)
        return [simulator.play_out(simulator.sample_state()) for _ in range(5)]

    assert results(1) == results(1) != results(2)


def test_a_policy_plays_every_seat():
    simulator = simulator_at(match_after(0, "hanamikoji", 2, {"max_rounds": 1}))
    asked = []

    def first_action(state):
        asked.append(simulator.game.actor(state))
        return simulator.game.legal_actions(state)[0]

    simulator.play_out(simulator.sample_state(), first_action)
    assert Counter(asked) == {0: 6, 1: 6}
    assert simulator.moves == 12


def test_its_luck_is_a_whole_generator():
    luck = simulator_at(match_after(0, "hanamikoji")).luck
    assert {luck.randrange(3) for _ in range(100)} == {0, 1, 2}
    assert {luck.randint(1, 2) for _ in range(100)} == {1, 2}
    assert {luck.randrange(1 << 80) % 2 for _ in range(100)} == {0, 1}


@pytest.mark.parametrize(
    ("ranks", "rewards"),
    [((2, 1), [-1, 1]), ((1, 1), [0, 0]), ((1, 3, 2), [1, -1, 0]), ((1, 1, 3), [0.5, 0.5, -1])],
)
def test_rank_rewards(ranks, rewards):
    assert rank_rewards(ranks) == rewards
