"""A bot needs no memory: its latest view and any guess give back each view that it had before."""

import random

import pytest

from arena_games.game import CHANCE, OVER
from arena_games.hanamikoji import Action, Deal, Hanamikoji, Kind
from arena_games.hanamikoji.cards import without
from arena_games.hanamikoji.rules import ALL_ACTIONS
from arena_games.registry import game_class
from arena_games.three_little_pigs.pieces import PILE_NUMBER

GAME = Hanamikoji()


def random_states(game, rng):
    state = game.start()
    while (seat := game.actor(state)) != OVER:
        moves = [game.sample_chance(state, rng)] if seat == CHANCE else game.legal_actions(state)
        yield (state := game.apply(state, rng.choice(moves)))


def deal_and_actions(guess):
    """Tells how the first round led to this state."""
    sides, events = guess.sides, guess.history[1:]
    secrets = {e.seat: e.cards for e in events if e.kind is Kind.REVEAL}
    actions, held = [], [list(side.hand) for side in sides]
    for event in (event for event in events if event.kind is not Kind.REVEAL):
        side = sides[event.seat]
        hidden = {Kind.SECRET: secrets.get(event.seat, (side.secret,)), Kind.DISCARD: side.discards}
        actions.append(Action(event.kind, hidden.get(event.kind, event.cards)))
        held[event.seat] += actions[-1].cards if event.kind in ALL_ACTIONS else ()
    hands = tuple(without(tuple(sorted(held[seat])), guess.drawn[seat]) for seat in (0, 1))
    draws = [guess.drawn[n % 2][n // 2] for n in range(sum(map(len, guess.drawn)))]
    return Deal(guess.removed, hands, (*draws, *guess.pile)), actions


@pytest.mark.parametrize("seat", [0, 1])
def test_a_round_of_hanamikoji_can_be_played_again_from_any_guess(seat):
    rng = random.Random(seat)
    for _ in range(40):
        views = []
        for state in random_states(GAME, rng):
            if state.round > 1:
                break
            views.append(GAME.view(state, seat))
            guess = GAME.sample_state(views[-1], rng)
            deal, actions = deal_and_actions(guess)
            assert GAME.chance_allows(GAME.start(), deal)
            states = [GAME.apply(GAME.start(), deal)]
            for action in actions:
                assert action in GAME.legal_actions(states[-1])
                states.append(GAME.apply(states[-1], action))
            assert (states[-1], states[-1].drawn) == (guess, guess.drawn)
            assert [GAME.view(earlier, seat) for earlier in states] == views


def test_a_match_of_pigs_can_be_played_again_from_its_last_view():
    game, rng = game_class("three_little_pigs")(3), random.Random(0)
    for _ in range(3):
        real = list(random_states(game, rng))
        view = game.view(real[-1], 0)
        stacks = list(game.sample_state(view, rng).village.stacks)
        for event in reversed(view.history):
            if event.action.kind == "build":
                pile = PILE_NUMBER[event.action.material, event.action.part]
                stacks[pile] = str(int(event.has_pot)) + stacks[pile]
        states = [game.apply(game.start(), game.parse_action(f"piles {' '.join(stacks)}"))]
        for event in view.history:
            states.append(game.apply(states[-1], event.action))
        assert [game.view(state, 0) for state in states] == [game.view(state, 0) for state in real]
