import itertools
import random

import pytest

from arena_bots import Turn
from arena_bots.builtin import builtin_strategy, search
from arena_bots.local import play_match
from arena_bots.simulator import Simulator
from arena_games.game import OVER
from arena_games.kernel.positions import Position
from arena_games.match import Match
from arena_games.registry import game_class
from support.kernels import required_kernel


def positions(name, players=2, options=None, deals=1):
    rng = random.Random(0)
    for deal in range(deals):
        match = Match(game_class(name)(players, options), bytes([deal]))
        while not match.over:
            yield match.game, match.state
            match.play(rng.randrange(len(match.legal_actions)))


@pytest.fixture
def simulators(monkeypatch):
    """Each simulator that the bot makes."""
    made = []
    monkeypatch.setattr(search, "Simulator", lambda t: made.append(Simulator(t)) or made[-1])
    return made


def test_beats_random_at_hanamikoji_with_a_little_effort():
    bot = builtin_strategy("search", "hanamikoji", 100)
    wins = sum(
        play_match("hanamikoji", [bot, "random"][::order], seed=seed).ranks[::order] == (1, 2)
        for seed in range(20)
        for order in (1, -1)
    )
    assert wins >= 29


def test_plays_for_its_own_seat_at_a_table_of_three():
    bot, options = builtin_strategy("search", "three_little_pigs", 60), {"max_turns": 15}
    own = others = 0
    for seed, seat in itertools.product(range(3), range(3)):
        seats = [bot if other == seat else "random" for other in range(3)]
        scores = play_match("three_little_pigs", seats, seed=seed, options=options).scores
        own, others = own + scores[seat], others + (sum(scores) - scores[seat]) / 2
    assert own > 1.5 * others


def test_takes_the_pair_that_wins_the_match_whatever_is_hidden():
    def always_wins(turn, action):
        simulator = Simulator(turn)
        ends = [simulator.play(simulator.sample_state(), action) for _ in range(100)]
        game = simulator.game
        return all(game.actor(e) == OVER and game.result(e).ranks[1 - turn.seat] == 2 for e in ends)

    def never_wins(turn, action):
        simulator = Simulator(turn)
        ends = [simulator.play(simulator.sample_state(), action) for _ in range(100)]
        return all(simulator.game.result(end).ranks[turn.seat] == 2 for end in ends)

    decisive = 0
    for game, state in positions("hanamikoji", options={"max_rounds": 1}, deals=150):
        if state.offer and not state.pile:
            turn = Turn.at(game, state)
            losing = [action for action in turn.legal_actions if never_wins(turn, action)]
            if losing and any(always_wins(turn, action) for action in turn.legal_actions):
                decisive += 1
                assert search.choose(turn, 100) not in losing
    assert decisive >= 2


def test_the_same_turn_gets_the_same_answer():
    for game, state in itertools.islice(positions("hanamikoji"), 6):
        assert len({search.choose(Turn.at(game, state, seed=7), 500) for _ in range(2)}) == 1


def test_a_forced_move_is_not_searched(simulators):
    turns = (Turn.at(game, state) for game, state in positions("hanamikoji", deals=5))
    turn = next(turn for turn in turns if len(turn.legal_actions) == 1)
    assert search.choose(turn, 10**9) == turn.legal_actions[0]
    assert not simulators


@pytest.fixture
def playouts(monkeypatch):
    """The number of playouts in each call that the bot makes."""
    counts, original = [], Position.playouts

    def counting(self, count, indices):
        counts.append(count * len(indices))
        return original(self, count, indices)

    monkeypatch.setattr(Position, "playouts", counting)
    return counts


def test_effort_is_the_number_of_playouts(playouts):
    search.choose(Turn.at(*next(positions("hanamikoji"))), 1000)
    assert 998 <= sum(playouts) <= 1000


def test_effort_is_the_number_of_moves_in_a_game_without_a_kernel(playouts, monkeypatch):
    monkeypatch.setattr(game_class("hanamikoji"), "kernel", None)
    monkeypatch.setenv("ARENA_KERNELS", "0")
    search.choose(Turn.at(*next(positions("hanamikoji", options={"max_rounds": 1}))), 12_000)
    assert 998 <= sum(playouts) <= 1000


@pytest.mark.parametrize("name", ["hanamikoji", "three_little_pigs"])
def test_it_plays_alike_with_the_kernel_switched_off(name, monkeypatch):
    def choices():
        some = itertools.islice(positions(name), 0, 12, 2)
        return [search.choose(Turn.at(game, state, seed=5), 40) for game, state in some]

    required_kernel(name)
    with_kernel = choices()
    monkeypatch.setenv("ARENA_KERNELS", "0")
    assert choices() == with_kernel


@pytest.mark.slow
@pytest.mark.parametrize(("name", "deals"), [("hanamikoji", 100), ("three_little_pigs", 30)])
def test_beats_greedy(name, deals):
    required_kernel(name)
    wins = sum(
        play_match(name, ["search", "greedy"][::order], seed=seed).ranks[::order] == (1, 2)
        for seed in range(deals)
        for order in (1, -1)
    )
    assert wins > 1.1 * deals


@pytest.mark.parametrize("seconds_a_playout", [0.0005, 0.01, 0.1])
def test_only_the_clock_cuts_it_short(monkeypatch, playouts, seconds_a_playout):
    class OneSecondTurn(Turn):
        move_time = 1.0

    class Clock:
        def monotonic(self):
            return sum(playouts) * seconds_a_playout

    monkeypatch.setattr(search, "time", clock := Clock())
    turn = OneSecondTurn.at(*next(positions("hanamikoji")))
    assert search.choose(turn, 10**9) in turn.legal_actions
    assert 0.7 <= clock.monotonic() < 0.85
