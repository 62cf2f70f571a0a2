import random
from collections import Counter

import pytest

from arena_bots import Turn
from arena_bots.simulator import Simulator, rank_rewards
from arena_games.game import CHANCE, OVER, IllegalActionError
from arena_games.match import Match
from arena_games.registry import game_class
from support.kernels import either_way, required_kernel  # noqa: F401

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


def test_playouts_give_each_actions_mean_reward(either_way):  # noqa: F811
    match = match_after(7, "hanamikoji", 2, {"max_rounds": 1})
    simulator = simulator_at(match)

    def mean_reward(action):
        ends = (simulator.play(simulator.sample_state(), action) for _ in range(1000))
        return sum(rank_rewards(simulator.play_out(e).ranks)[match.seat] for e in ends) / 1000

    expected = list(map(mean_reward, match.legal_actions))
    assert max(expected) - min(expected) > 0.3
    assert simulator.playouts(1500) == pytest.approx(expected, abs=0.12)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_a_seed_gives_the_same_search_with_and_without_the_kernel(table, monkeypatch):
    def searched(seed):
        simulator = simulator_at(match_after(3, *table), seed)
        position, seen = simulator.sample_position(), []
        while not position.over:
            seen.append((position.seat, position.legal_actions))
            position = position.play(position.luck.randrange(position.action_count))
        return type(position), seen, position.result(), simulator.playouts(2)

    required_kernel(table[0])
    kind, *found = searched(1)
    assert found != list(searched(2)[1:])
    monkeypatch.setenv("ARENA_KERNELS", "0")
    other_kind, *found_in_python = searched(1)
    assert found == found_in_python and kind is not other_kind


def test_playing_leaves_a_position_as_it_was(either_way):  # noqa: F811
    match = match_after(0, "hanamikoji")
    simulator = simulator_at(match)
    position = simulator.sample_position()
    assert position.play(0).seat == 1 - match.seat
    position.play_out()
    assert (position.seat, position.legal_actions) == (match.seat, match.legal_actions)
    assert len({simulator.sample_position().play(0).legal_actions for _ in range(20)}) > 10


def test_wrong_use_of_a_position_raises(either_way):  # noqa: F811
    simulator = simulator_at(match_after(0, "hanamikoji"))
    position = simulator.sample_position()
    for index in (-1, position.action_count, 2**32, 2**64):
        with pytest.raises(IllegalActionError, match="not legal"):
            position.play(index)
        with pytest.raises(IllegalActionError, match="not legal"):
            position.playouts(1, [0, index])
    with pytest.raises(TypeError):
        position.play(1.0)
    with pytest.raises(ValueError, match="at least 1"):
        simulator.playouts(0)
    with pytest.raises(ValueError, match="not over"):
        position.result()
    while not position.over:
        position = position.play(position.action_count // 2)
    assert (position.legal_actions, position.playouts(5)) == ((), [])
    with pytest.raises(IllegalActionError):
        position.play(0)
    with pytest.raises(ValueError, match="is over"):
        position.guess()


def test_a_made_up_position_that_the_kernel_refuses_is_searched_in_python():
    match = match_after(0, "three_little_pigs")
    # It would be the other seat's turn.
    turn = Turn.at(match.game, match.state._replace(turns_played=match.state.turns_played + 1))
    assert len(Simulator(turn).playouts(1)) == len(match.legal_actions)


@pytest.mark.parametrize(
    ("ranks", "rewards"),
    [((2, 1), [-1, 1]), ((1, 1), [0, 0]), ((1, 3, 2), [1, -1, 0]), ((1, 1, 3), [0.5, 0.5, -1])],
)
def test_rank_rewards(ranks, rewards):
    assert rank_rewards(ranks) == rewards
