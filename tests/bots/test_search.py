import itertools
import random

import pytest

from arena_bots import Turn
from arena_bots.builtin import builtin_strategy, search
from arena_bots.local import play_match
from arena_bots.simulator import Simulator
from arena_games.game import OVER
from arena_games.match import Match
from arena_games.registry import game_class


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
    bot = builtin_strategy("search", "hanamikoji", 300)
    wins = sum(
        play_match("hanamikoji", [bot, "random"][::order], seed=seed).ranks[::order] == (1, 2)
        for seed in range(20)
        for order in (1, -1)
    )
    assert wins >= 29


def test_plays_for_its_own_seat_at_a_table_of_three():
    bot, options = builtin_strategy("search", "three_little_pigs", 300), {"max_turns": 15}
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


def test_effort_is_the_number_of_moves_simulated(simulators):
    search.choose(Turn.at(*next(positions("hanamikoji"))), 20_000)
    assert 20_000 <= simulators[0].moves < 20_500


@pytest.mark.parametrize("tick", [0.001, 10])
def test_only_the_clock_cuts_it_short(monkeypatch, tick):
    class OneSecondTurn(Turn):
        move_time = 1.0

    class Clock:
        now = 0

        def monotonic(self):
            self.now += tick
            return self.now

    monkeypatch.setattr(search, "time", clock := Clock())
    turn = OneSecondTurn.at(*next(positions("hanamikoji")))
    assert search.choose(turn, 10**9) in turn.legal_actions
    assert 0.5 < clock.now < max(0.9, 3 * tick)
