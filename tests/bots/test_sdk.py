import copy
import random

import pytest

import arena_bots
from arena_bots import batched, per_match
from arena_bots.local import play_match
from arena_bots.rng import turn_random


def first(turn):
    return turn.legal_actions[0]


def test_the_public_names_are_all_there():
    assert {"MatchEnd", "Turn", "batched", "per_match", "run"} <= set(arena_bots.__all__)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.random(),
        lambda rng: rng.randint(1, 10**9),
        lambda rng: rng.choices(range(1000), k=5),
        lambda rng: rng.sample(range(1000), 5),
        lambda rng: rng.gauss(0, 1),
        lambda rng: copy.deepcopy(rng).random(),
        lambda rng: (rng.seed(3), rng.random()),
    ],
)
def test_a_turns_generator_is_an_ordinary_seeded_one(draw):
    assert draw(turn_random(12345)) == draw(random.Random(12345))


def test_successive_choices_differ_and_reach_every_item():
    rng = turn_random(5)
    assert {rng.choice("abc") for _ in range(50)} == set("abc")
    assert [turn_random(seed).choice("abc") for seed in (0, 2**31, 2**32 - 1)] == list("abc")


def test_a_local_match_repeats_with_its_seed():
    records = [play_match("hanamikoji", [first, "random"], seed=seed) for seed in (1, 1, 2)]
    assert records[0] == records[1] != records[2]


def test_a_local_match_raises_what_the_strategy_raises():
    with pytest.raises(ZeroDivisionError):
        play_match("hanamikoji", [lambda turn: 1 / 0, first])
    with pytest.raises(ValueError, match=r"returned 3, which is not in turn\.legal_actions"):
        play_match("hanamikoji", [lambda turn: 3, first])


def test_one_bad_turn_costs_a_batched_bot_only_that_turn():
    choices = batched(lambda turns: [10 // turn for turn in turns]).choose_all([5, 0, 2])
    assert (choices[0], type(choices[1]), choices[2]) == (2, ZeroDivisionError, 5)


def test_each_match_has_its_own_object_which_hears_the_end():
    ends = []

    class Counting:
        turns = 0

        def choose(self, turn):
            self.turns += 1
            return first(turn)

        def end(self, end):
            ends.append((self.turns, end.ranks, end.observation.seat))

    bot = per_match(Counting)
    records = [play_match("hanamikoji", ["random", bot], seed=seed) for seed in range(3)]
    assert ends == [(sum(seat == 1 for seat, _ in r.moves), r.ranks, 1) for r in records]
