import random
import subprocess
import sys

import pytest

from arena_games.game import CHANCE
from arena_games.hanamikoji import CHARM, DECK, Hanamikoji, State, View
from arena_proto.hanamikoji.v1 import hanamikoji_pb2 as schema
from support.hanamikoji import after, random_states

GAME = Hanamikoji()
OPENING = ["deal 3 001345 122456 56663465", "discard 04", "gift 126", "take 2", "secret 0"]


def all_cards(state):
    cards = [state.removed, *state.pile, *(state.offer.cards if state.offer else ())]
    for side in state.sides:
        cards += [*side.hand, *side.discards, *([] if side.secret is None else [side.secret])]
        cards += [geisha for geisha, count in enumerate(side.placed) for _ in range(count)]
    return tuple(sorted(cards))


def test_a_view_answers_what_a_bot_asks():
    view = after(*OPENING).view(0)
    assert view.secured == (1, 0, 1, 0, 0, 0, 0)
    assert view.unseen == (2, 3, 3, 4, 4, 5, 5, 6, 6, 6)
    assert repr(view.this_round) == (
        "(<seat 0: discard>, <seat 1: gift 126>, <seat 0: take 2>, <seat 0: secret>)"
    )
    assert str(view) == GAME.describe_view(view)


def test_the_history_covers_the_match_and_this_round_only_the_last_deal():
    state = next(s for seed in range(99) for s in random_states(seed) if s.round == 3)
    view = GAME.view(state, 0)
    assert [event.seat for event in view.history if event.kind == "deal"] == [0, 1, 0]
    assert (len(view.history), view.this_round) == (2 * 15 + 1, ())
    assert view.score == sum(c for c, seat in zip(CHARM, view.favour, strict=True) if seat == 0)
    assert view.opponent_score == GAME.view(state, 1).score


def test_generated_code_reads_a_decision():
    match = after(*OPENING, "compete 24|56")
    data = GAME.codec.encode_decision(match.view(0), match.legal_actions)
    assert schema.Decision.FromString(data) == schema.Decision(
        observation={
            "seat": 0,
            "to_move": 0,
            "round": 1,
            "max_rounds": 50,
            "pile_size": 4,
            "opponent_hand_size": 1,
            "unused": ["KIND_GIFT", "KIND_COMPETE"],
            "opponent_unused": ["KIND_SECRET", "KIND_DISCARD"],
            "hand": [1, 3, 5, 5, 6],
            "drawn": [5, 6],
            "secret": 0,
            "discards": [0, 4],
            "offer": {"kind": "KIND_COMPETE", "cards": [2, 4, 5, 6]},
            "placed": [0, 0, 1, 0, 0, 0, 0],
            "opponent_placed": [0, 1, 0, 0, 0, 0, 1],
            "favour": [-1] * 7,
            "charm": [2, 2, 2, 3, 3, 4, 5],
            "history": [
                {"seat": 0, "kind": "KIND_DEAL"},
                {"seat": 0, "kind": "KIND_DISCARD"},
                {"seat": 1, "kind": "KIND_GIFT", "cards": [1, 2, 6]},
                {"seat": 0, "kind": "KIND_TAKE", "cards": [2]},
                {"seat": 0, "kind": "KIND_SECRET"},
                {"seat": 1, "kind": "KIND_COMPETE", "cards": [2, 4, 5, 6]},
            ],
        },
        legal_actions=[
            {"kind": "KIND_TAKE", "cards": [2, 4]},
            {"kind": "KIND_TAKE", "cards": [5, 6]},
        ],
    )


@pytest.mark.parametrize("seed", range(10))
def test_every_view_survives_the_wire_in_protobufs_own_encoding(seed):
    for state in random_states(seed):
        for seat in 0, 1:
            view = GAME.view(state, seat)
            data = GAME.codec.encode_observation(view)
            assert GAME.codec.decode_observation(data) == view
            assert schema.Observation.FromString(data).SerializeToString() == data


def test_round_numbers_that_look_like_tags_survive_the_wire():
    view = after(*OPENING).view(0)
    for number in [*range(1, 300), 0x52 << 7, 0x72 << 14 | 0x12, 1_000_000]:
        changed = view._replace(round=number, max_rounds=number)
        assert GAME.codec.decode_observation(GAME.codec.encode_observation(changed)) == changed


def test_other_bytes_are_not_an_observation():
    with pytest.raises(ValueError, match="not an observation"):
        GAME.codec.decode_observation(b"\x08\x01")


@pytest.mark.parametrize("options", [{}, {"max_rounds": 3}])
def test_a_view_names_its_options(options):
    game = Hanamikoji(2, options)
    assert Hanamikoji.from_view(game.view(game.start(), 0)).options == options


@pytest.mark.parametrize("seed", range(10))
def test_a_sampled_state_holds_the_whole_deck_and_gives_back_its_view(seed):
    rng = random.Random(seed)
    for state in random_states(seed):
        for seat in 0, 1:
            view = GAME.view(state, seat)
            sampled = GAME.sample_state(view, rng)
            assert GAME.view(sampled, seat) == view
            assert not state.round or all_cards(sampled) == all_cards(state) == DECK


@pytest.mark.parametrize("seed", range(6))
def test_the_true_state_can_be_drawn(seed):
    rng = random.Random(seed)
    for state in random_states(seed):
        for seat in 0, 1:
            view = GAME.view(state, seat)
            # With more cards unseen, the true state is too rare to wait for.
            if len(view.unseen) <= 7 or state.actor == CHANCE:
                assert any(GAME.sample_state(view, rng) == state for _ in range(40_000))


@pytest.mark.parametrize("seed", range(6))
def test_in_every_position_some_shuffle_gives_the_true_state(seed, monkeypatch):
    for state in random_states(seed)[1:]:
        for seat in 0, 1:
            view, other = GAME.view(state, seat), state.sides[1 - seat]
            secret = [] if other.secret is None else [other.secret]
            order = [*state.pile, *other.hand, *other.discards, *secret, state.removed]
            assert tuple(sorted(order)) == view.unseen
            monkeypatch.setattr("arena_games.hanamikoji.view.shuffled", lambda *_, o=order: o)
            assert GAME.sample_state(view, None) == state


def test_a_state_and_a_view_that_are_made_without_draws_play_on():
    state = after(*OPENING).state
    bare = State(*state[:-1])
    guess = GAME.sample_state(View(*GAME.view(state, 1)[:-1]), random.Random(0))
    while state.actor >= 0:
        assert len({bare, state}) == 1 and not bare != state  # noqa: SIM202
        action = GAME.legal_actions(state)[0]
        state, bare = GAME.apply(state, action), GAME.apply(bare, action)
    while guess.actor >= 0:
        guess = GAME.apply(guess, GAME.legal_actions(guess)[0])
    assert all_cards(guess) == DECK


def test_a_bot_imports_nothing_heavy_with_the_game():
    program = "import sys, arena_bots.builtin.hanamikoji.greedy; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "arena_games.hanamikoji.rules" in modules
    assert not [name for name in modules if name == "numpy" or ".drawing" in name]
