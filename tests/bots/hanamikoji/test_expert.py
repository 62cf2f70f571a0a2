import os
import subprocess
import sys

import numpy as np
import pytest

from arena_bots.builtin import builtin_strategy
from arena_bots.builtin.hanamikoji import expert
from arena_bots.builtin.hanamikoji.choices import CHOICES, NUMBERS, PASS, Choice
from arena_bots.builtin.hanamikoji.network import features, seen_measures
from arena_bots.builtin.hanamikoji.playouts import guess_cards
from arena_bots.builtin.hanamikoji.policy import WEIGHTS, Model, Policy, open_choices
from arena_bots.builtin.hanamikoji.rounds import MARKERS, STEPS, Rounds
from arena_bots.turn import Turn
from arena_games.game import CHANCE
from arena_games.hanamikoji import DECK, GEISHAS, Deal, Hanamikoji, State
from arena_games.hanamikoji.cards import counted, without
from support.hanamikoji import after, random_states, share_won
from support.reference import CHECKOUT

GAME = Hanamikoji()
MODEL = Model.load()
OPENING = "deal 3 001345 122456 56663465"


def cards_in(counts):
    return tuple(np.repeat(GEISHAS, counts).tolist())


def same_round(rounds, column):
    """The real game and its state for a column that has just been dealt."""
    pile = tuple(rounds.draws[:, column].tolist())
    first, second = (cards_in(hand[:, column]) for hand in rounds.hands)
    [removed] = without(DECK, first + second + pile[1:])
    favour = tuple({1: 0, 0: None, -1: 1}[marker] for marker in rounds.markers[:, column])
    game = Hanamikoji(2, {"max_rounds": 1 if rounds.is_last[column] else 50})
    deal = Deal(removed, (without(first, pile[:1]), second), pile)
    return game, game.apply(State(favour=favour), deal)


def test_the_arrays_play_by_the_real_rules_and_show_the_network_only_the_view():
    rng, size = np.random.default_rng(1), 60
    markers = MARKERS[:, rng.integers(MARKERS.shape[1], size=size)]
    rounds = Rounds.dealt(markers, rng.random(size) < 0.5, rng)
    games, states = map(list, zip(*(same_round(rounds, c) for c in range(size)), strict=True))
    while rounds.step < STEPS:
        columns, options = rounds.options()
        forced, open_columns = open_choices(rounds)
        shown = features(seen_measures(rounds), size)
        chosen = np.array([rng.choice(options[columns == column]) for column in range(size)])
        for column, (game, state) in enumerate(zip(games, states, strict=True)):
            own = options[columns == column].tolist()
            assert column in open_columns if len(own) > 1 else own == [forced[column]]
            if rounds.answering and not state.offer:
                assert own == [PASS]
                continue
            assert state.actor == rounds.side
            assert own == [NUMBERS[Choice(a, state.offer)] for a in game.legal_actions(state)]
            seen = Rounds.seen_in(game.view(state, state.actor))
            assert (features(seen_measures(seen), 1)[:, :, 0] == shown[:, :, column]).all()
            states[column] = game.apply(state, CHOICES[chosen[column]].action)
        rounds.advance(chosen)
    results = rounds.results(np.full(MARKERS.shape[1], 0.25))
    for game, state, result in zip(games, states, results, strict=True):
        first, second = game.result(state).ranks
        assert result == (-0.25 if state.actor == CHANCE else second - first)
    assert set(results) >= {1, -1, -0.25}


@pytest.mark.parametrize("seed", range(3))
def test_guesses_put_the_unseen_cards_in_the_right_places_in_either_seats_round(seed):
    rng = np.random.default_rng(seed)
    for state in random_states(seed):
        if state.actor < 0:
            continue
        view, opponent = GAME.view(state, state.actor), state.sides[1 - state.actor]
        seen = Rounds.seen_in(view)
        assert seen.side == (state.actor != (state.round - 1) % 2)
        guesses, them = guess_cards(seen, Policy(MODEL, seen), 5, rng), 1 - seen.side
        for column in range(5):
            places = guesses.hands, guesses.secrets, guesses.discards
            hand, secret, discards = (cards_in(place[them, :, column]) for place in places)
            pile = tuple(guesses.draws[guesses.next_turn :, column])
            assert (len(hand), len(pile)) == (len(opponent.hand), len(state.pile))
            assert (len(secret), len(discards)) == (
                opponent.secret is not None,
                len(opponent.discards),
            )
            assert len(without(view.unseen, hand + secret + discards + pile)) == 1


def test_a_redeal_is_uniform():
    view = after(OPENING, "secret 0", "secret 1").view(0)
    deals = Rounds.seen_in(view).columns(np.zeros(4000, int))
    deals.redeal(np.random.default_rng(1))
    shares = np.array(counted(view.unseen)) / len(view.unseen)
    assert deals.secrets[1].mean(1) == pytest.approx(shares, abs=0.03)
    assert deals.hands[1].mean(1) / view.opponent_hand_size == pytest.approx(shares, abs=0.02)


def opening_turn(seed=0, move_time_ms=0):
    match = after(OPENING)
    turn = Turn.at(match.game, match.state, seed=seed)
    turn._message.move_time_ms = move_time_ms
    return turn


@pytest.fixture
def batches(monkeypatch):
    """The results of each batch of playouts."""
    seen, play_out = [], expert.play_out
    monkeypatch.setattr(
        expert, "play_out", lambda *given: seen.append(play_out(*given)) or seen[-1]
    )
    return seen


def test_the_same_seed_gives_the_same_playouts_and_another_does_not(batches):
    choices = [expert.choose(opening_turn(seed), MODEL, 50_000) for seed in (1, 1, 2)]
    assert choices[0] == choices[1]
    first, again, other = (batch.tolist() for batch in batches)
    assert first == again != other


def test_effort_and_the_clock_each_limit_the_playouts(batches):
    expert.choose(opening_turn(), MODEL, 1)
    expert.choose(opening_turn(move_time_ms=5), MODEL, 10**9)
    assert not batches
    expert.choose(opening_turn(), MODEL, 100_000)
    assert len(batches) == 2


def test_the_network_alone_beats_greedy():
    assert share_won(builtin_strategy("expert", "hanamikoji", 1), "greedy", deals=150) >= 0.65


def test_it_beats_random_with_playouts():
    assert share_won(builtin_strategy("expert", "hanamikoji"), "random", deals=5) >= 0.8


def test_the_script_trains_weights_of_the_shipped_shape_that_learn(tmp_path):
    script, out = CHECKOUT / "scripts" / "train_hanamikoji_expert.py", tmp_path / "weights.npz"
    subprocess.run(
        [sys.executable, script, "--updates", "15", "--out", out],
        check=True,
        env={**os.environ, "OMP_NUM_THREADS": "1"},
    )
    model = Model.load(out)
    assert [layer.shape for layer in model.layers] == [layer.shape for layer in MODEL.layers]
    assert share_won(lambda turn: expert.choose(turn, model, 0), "random", deals=50) >= 0.7
    assert WEIGHTS.stat().st_size < 200_000
