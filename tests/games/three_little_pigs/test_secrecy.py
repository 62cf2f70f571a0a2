import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena_games.match import Match
from arena_games.messages import match_end
from arena_games.record import FaultKind
from arena_games.three_little_pigs import ThreeLittlePigs
from support.pigs import SETUPS, Position, random_states


def reordered(moves, rng):
    """The same moves, after a shuffle that differs only in tiles that never came to the top."""
    stacks = moves[0][1].split()[1:]
    kinds = [f"{m} {p}" for m in ("straw", "wood", "brick") for p in ("door", "window", "roof")]
    for number, kind in enumerate(kinds):
        shown = 1 + sum(text.startswith(f"build {kind}") for _, text in moves)
        hidden = stacks[number][shown:]
        stacks[number] = stacks[number][:shown] + "".join(rng.sample(hidden, len(hidden)))
    return [(None, "piles " + " ".join(stacks)), *moves[1:]]


def all_that_seats_get(game, moves):
    match, sent = Match(game, None), []
    for mover, text in moves:
        if mover is not None:
            sent.append(game.codec.encode_decision(match.view(mover), match.legal_actions))
        sent.append(game.narrate(match.state, game.parse_action(text), 0))
        match.play_text(mover, text)
    while not match.over and match.seat >= 0 and not match.faults:
        match.charge(FaultKind.CRASH, "cut short")
    record = match.record()
    for seat in range(game.players):
        sent.append(match_end(match, record, "id", seat).SerializeToString())
        sent.append(game.describe_view(match.view(seat)))
    return sent


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.sampled_from(SETUPS), st.integers(0, 10**6), st.integers(1, 200))
def test_the_order_beneath_the_tops_changes_no_byte(setup, seed, decisions):
    game, rng = ThreeLittlePigs(*setup), random.Random(seed)
    match = Match(game, b"%d" % seed)
    for _ in range(decisions):
        if not match.over:
            match.play(rng.randrange(len(match.legal_actions)))
    twin = reordered(match.moves, rng)
    assert all_that_seats_get(game, twin) == all_that_seats_get(game, match.moves)


def test_the_comparison_can_fail():
    game = ThreeLittlePigs()
    moves = [(None, "piles" + " 0010" * 9), (None, "roll DDDDD")]
    assert reordered(moves, random.Random(0)) != moves
    other_top = [(None, "piles 1000" + " 0010" * 8), moves[1]]
    assert all_that_seats_get(game, other_top)[-2] != all_that_seats_get(game, moves)[-2]


@pytest.mark.parametrize("setup", SETUPS)
def test_a_sampled_state_is_the_true_one_but_for_the_hidden_order(setup):
    game, rng = ThreeLittlePigs(*setup), random.Random(0)
    for state, _ in random_states(game, 1):
        view = game.view(state, rng.randrange(game.players))
        sampled = game.sample_state(view, rng)
        assert game.view(sampled, view.seat) == view
        true, drawn = state.village.stacks, sampled.village.stacks
        assert [(s[:1], sorted(s)) for s in drawn] == [(s[:1], sorted(s)) for s in true]
        assert sampled._replace(village=sampled.village._replace(stacks=true)) == state


def test_every_consistent_state_is_drawn():
    known = dict.fromkeys(["sR", "wD", "wW", "wR", "bD", "bW", "bR"], "100")
    position = Position([], [], piles={"sD": "0110", "sW": "001", **known}).play("roll DDDDD")
    rng = random.Random(0)
    drawn = {position.game.sample_state(position.view, rng) for _ in range(200)}
    assert position.match.state in drawn
    assert len(drawn) == 3 * 2
