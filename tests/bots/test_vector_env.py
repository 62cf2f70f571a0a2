from random import Random

import numpy as np
import pytest
from testbed.kernels import GAMES, random_game

from arena_bots.training import Encoding, Part, encoding_for, make_vector_env
from support.kernels import either_way, required_kernel  # noqa: F401


def random_actions(step, rng):
    return (rng.random(step.action_mask.shape) + step.action_mask).argmax(axis=1)


def steps_of(env, count):
    rng, steps = np.random.default_rng(0), [env.reset()]
    for _ in range(count):
        steps.append(env.step(random_actions(steps[-1], rng)))
    return steps


def are_equal(first, second):
    pairs = (pair for a, b in zip(first, second, strict=True) for pair in zip(a, b, strict=True))
    return all(a.dtype == b.dtype and np.array_equal(a, b) for a, b in pairs)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("tables", [5, pytest.param(60, marks=pytest.mark.slow)])
def test_the_kernel_fills_the_arrays_that_the_encoding_defines(name, tables, monkeypatch):
    """Without the kernel they come from `Encoding.arrays`, as PettingZoo's do."""
    required_kernel(name)
    rng, ended = Random(tables), 0
    for seed in range(tables):
        game, both = random_game(name, rng), []
        for switch in ("1", "0"):
            monkeypatch.setenv("ARENA_KERNELS", switch)
            env = make_vector_env(name, 2, seed, players=game.players, options=game.options)
            both.append(steps_of(env, 200))
        assert are_equal(*both)
        ended += sum(step.done.sum() for step in both[0])
    assert ended >= tables


def test_a_finished_match_pays_and_starts_again(either_way):  # noqa: F811
    env = make_vector_env("hanamikoji", count=40, seed=1, options={"max_rounds": 1})
    steps = steps_of(env, 24)
    assert [place for place, step in enumerate(steps) if step.done.any()] == [12, 24]
    assert not any(step.rewards.any() for step in steps if not step.done.any())
    end = steps[12]
    assert end.done.all() and not end.seat.any()
    assert {tuple(row) for row in end.rewards} - {(0, 0)} == {(1, -1), (-1, 1)}
    assert (end.observation[:, env.encoding.slices["hand"]].sum(axis=1) == 7).all()
    assert len(np.unique(np.vstack([steps[0].observation, end.observation]), axis=0)) > 60


def test_a_seed_fixes_all_deals(either_way):  # noqa: F811
    def env(seed):
        return make_vector_env("hanamikoji", 8, seed)

    assert are_equal(steps_of(env(1), 30), steps_of(env(1), 30))
    assert are_equal([env(None).reset(seed=1)], [env(1).reset()])
    again = env(1)
    firsts = [again.reset(), again.reset(), env(2).reset(), env(None).reset(), env(None).reset()]
    assert len({step.observation.tobytes() for step in firsts}) == 5


def test_wrong_actions_raise_and_change_nothing(either_way):  # noqa: F811
    env, twin = (make_vector_env("hanamikoji", 3, seed=1) for _ in range(2))
    with pytest.raises(RuntimeError, match="reset"):
        env.step([0, 0, 0])
    legal = env.reset().action_mask.argmax(axis=1)
    for wrong, message in ((533, "take 66"), (534, "numbered 0 to 533"), (-1, "not -1")):
        with pytest.raises(ValueError, match=f"in row 2, .*{message}"):
            env.step([*legal[:2], wrong])
    with pytest.raises(ValueError, match="in row 0"):
        env.step(legal + 2**32)
    for misshapen in (legal[:2], legal[:, None], 0):
        with pytest.raises(ValueError, match="shape"):
            env.step(misshapen)
    with pytest.raises(TypeError, match="whole numbers"):
        env.step(legal.astype(float))
    twin.reset()
    strided = np.repeat(legal, 2).astype(">u2")[::2]
    assert are_equal([env.step(strided)], [twin.step(list(legal))])
    with pytest.raises(ValueError, match="at least 1"):
        make_vector_env("hanamikoji", count=0)


def test_an_encoding_of_your_own_is_used():
    class HandSize(Encoding):
        def values(self, view):
            return {"cards": [len(view.hand)]}

        def action_name(self, view, action):
            return action.text

    encoding = HandSize([Part("cards", [7])], encoding_for("hanamikoji").action_names)
    steps = steps_of(make_vector_env("hanamikoji", 2, encoding=encoding), 3)
    assert steps[0].observation.tolist() == [[7], [7]]
