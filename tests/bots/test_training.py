import random
import re
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from arena_bots import Turn
from arena_bots.training import Encoding, Part, decode_action, encode_turn, encoding_for, make_env
from arena_games.game import OptionError
from arena_games.registry import game_class
from support.reference import CHECKOUT

TABLES = [("hanamikoji", 2), *(("three_little_pigs", players) for players in (2, 3, 4, 5))]
WITH_OPTIONS = [
    ("hanamikoji", 2, {"max_rounds": 1}),
    ("three_little_pigs", 2, {"advanced": True, "pots": [4] * 9, "max_turns": 60}),
]


def random_steps(env, seed):
    """Yields before each step of one match."""
    rng = random.Random(seed)
    env.reset(seed=seed)
    while not env.match.over:
        yield
        env.step(rng.choice(np.flatnonzero(env.observe(env.agent_selection)["action_mask"])))


@pytest.mark.filterwarnings(
    "error",
    # A seat that is not to move has no legal action.
    "ignore:Action mask numpy array is all zeros",
    # PettingZoo 1.24 says these of any observation that comes with a mask.
    "ignore:Observation space for each agent probably should be",
    "ignore:Observation is not a NumPy array",
)
@pytest.mark.parametrize("table", TABLES + WITH_OPTIONS, ids=str)
def test_passes_pettingzoos_own_tests(table):
    api_test(make_env(*table))
    seed_test(lambda: make_env(*table))


def test_passes_pettingzoos_render_test():
    render_test(lambda render_mode: make_env("hanamikoji", render_mode=render_mode))


@pytest.mark.parametrize("table", TABLES + WITH_OPTIONS, ids=str)
def test_a_live_turn_gives_the_environments_arrays(table):
    env = make_env(*table)
    for _ in random_steps(env, 1):
        turn = Turn.at(env.game, env.match.state)
        live, trained_on = encode_turn(turn), env.observe(env.agent_selection)
        assert all(np.array_equal(live[key], trained_on[key]) for key in trained_on)
        assert env.observation_space(env.agent_selection).contains(live)
        numbers = np.flatnonzero(live["action_mask"])
        assert len(numbers) == len(turn.legal_actions)
        assert {decode_action(turn, number) for number in numbers} == set(turn.legal_actions)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_rewards_come_at_the_end_and_follow_the_ranks(table):
    env = make_env(*table)
    for _ in random_steps(env, 2):
        assert not any(env.rewards.values())
    record, paid = env.match.record(), {}
    for agent in env.agent_iter():
        arrays, paid[agent], terminated, truncated, info = env.last()
        seat = env.possible_agents.index(agent)
        assert terminated and not truncated and not arrays["action_mask"].any()
        assert info == {"rank": record.ranks[seat], "score": record.scores[seat]}
        env.step(None)
    by_rank = [paid[f"player_{seat}"] for seat in np.argsort(record.ranks)]
    assert by_rank == sorted(by_rank, reverse=True)
    assert by_rank[0] > 0 and sum(by_rank) == pytest.approx(0)


def position(game, players, *moves):
    """The arrays of the seat to move after some moves, and what each legal number stands for."""
    rules = game_class(game)(players)
    state = rules.start()
    for text in moves:
        state = rules.apply(state, rules.parse_action(text))
    turn, encoding = Turn.at(rules, state), encoding_for(game, players)
    arrays = encode_turn(turn)
    parts = {name: arrays["observation"][where].tolist() for name, where in encoding.slices.items()}
    numbers = np.flatnonzero(arrays["action_mask"])
    return parts, {encoding.action_names[n]: str(decode_action(turn, n)) for n in numbers}


def test_hanamikoji_arrays():
    moves = "deal 3 001345 122456 56663465", "discard 04", "secret 6", "compete 13|56"
    parts, actions = position("hanamikoji", 2, *moves)
    assert {name: values for name, values in parts.items() if any(values)} == {
        "hand": [0, 1, 2, 0, 1, 1, 1],
        "secret": [0, 0, 0, 0, 0, 0, 1],
        "unseen": [2, 0, 0, 2, 2, 2, 2],
        "first_pair": [0, 1, 0, 1, 0, 0, 0],
        "second_pair": [0, 0, 0, 0, 0, 1, 1],
        "unused": [0, 1, 1, 1],
        "opponent_unused": [1, 0, 1, 0],
        "pile_size": [5],
        "opponent_hand_size": [2],
        "to_move": [1],
        "rounds_left": [3],
    }
    assert actions == {"take 13": "take 13", "take 56": "take 56"}


def test_pigs_arrays_count_seats_from_the_observer():
    parts, actions = position(
        "three_little_pigs",
        3,
        "piles" + " 1000" * 9,
        *("roll DDDRR", "stop", "build wood door new", "build straw roof 0"),
        "roll XXWDR",
    )
    assert parts["phase"] == [0, 0, 1]
    assert parts["dice"] == [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0]
    assert parts["tiles_left"] == [4, 4, 3, 3, 4, 4, 4, 4, 4]
    assert parts["pots_left"] == parts["top_has_pot"] == [1, 1, 0, 0, 1, 1, 1, 1, 1]
    assert parts["active_seat"] == [1, 0, 0]
    assert parts["scores"] == [0, 0, 8]
    assert parts["houses_2"][:13] == [0, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0]
    assert not any(parts["houses_0"] + parts["houses_1"])
    assert actions == {"blow +2 0": "blow 0 0"}


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_the_docs_give_the_arrays_sizes_and_parts(table):
    page, encoding = (CHECKOUT / "docs" / "training.md").read_text(), encoding_for(*table)
    sizes = f"| `{table[0]}` | {table[1]} | {len(encoding.high)} | {len(encoding.action_names)} |"
    assert sizes in page
    section = page.split(f"### {game_class(table[0]).title}\n")[1].split("\n#")[0]
    documented = {
        name: eval(size.replace("×", "*"), {"P": table[1]})
        for names, size in re.findall(r"^\| (`.*`) \| ([\d×P ]+) \|", section, re.MULTILINE)
        for name in re.findall(r"`(\w+)`", names)
    }
    parts = {re.sub(r"\d", "N", name): s.stop - s.start for name, s in encoding.slices.items()}
    assert list(documented.items()) == list(parts.items())


def test_a_seed_fixes_the_later_deals_too():
    def deals(seed):
        env, dealt = make_env("hanamikoji"), []
        for given in (seed, None, None):
            env.reset(seed=given)
            dealt.append(env.match.moves[0])
        return dealt

    assert deals(1) == deals(np.int64(1))
    assert len({*deals(1), *deals(2)}) == 6


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (-1, ValueError, "numbered 0 to"),
        (10**6, ValueError, "numbered 0 to"),
        (None, ValueError, "still playing"),
        (1.0, TypeError, "integer"),
        (encoding_for("hanamikoji").action_names.index("take 0"), ValueError, r"\(take 0\) is not"),
    ],
)
def test_a_wrong_action_changes_nothing(action, error, message):
    env = make_env("hanamikoji")
    env.reset(seed=0)
    before = env.match.state
    with pytest.raises(error, match=message):
        env.step(action)
    assert env.match.state == before


def test_other_mistakes_are_named():
    with pytest.raises(RuntimeError, match="call reset"):
        make_env("hanamikoji").step(0)
    with pytest.raises(LookupError, match="installed: hanamikoji"):
        make_env("chess")
    with pytest.raises(OptionError, match="for 2 players"):
        make_env("hanamikoji", 3)
    with pytest.raises(ValueError, match="render_mode"):
        make_env("hanamikoji", render_mode="rgb_array")


def test_an_encoding_of_your_own():
    class CharmOnly(Encoding):
        def values(self, view):
            return {"charm": [view.score, view.opponent_score]}

        def action_name(self, view, action):
            return action.text

    encoding = CharmOnly([Part("charm", [21, 21])], encoding_for("hanamikoji").action_names)
    env = make_env("hanamikoji", encoding=encoding)
    for _ in random_steps(env, 3):
        assert encode_turn(Turn.at(env.game, env.match.state), encoding)["observation"].size == 2
    assert tuple(env.observe("player_0")["observation"]) == env.match.record().scores


def test_without_the_extra_a_bot_plays_and_make_env_says_what_to_install():
    program = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
from arena_bots.local import play_match
from arena_bots.training import decode_action, encode_turn, make_env
first = lambda turn: decode_action(turn, encode_turn(turn)["action_mask"].argmax())
print(sorted(play_match("hanamikoji", [first, first]).ranks))
make_env("hanamikoji")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "[1, 2]\n"
    assert done.stderr.endswith("pip install 'tabletop-arena[training]'\n")
