"""Positions of Hanamikoji, from the texts of their moves or from random play."""

import random

from arena_bots.builtin import builtin_strategy
from arena_bots.local import play_match
from arena_games.game import CHANCE, OVER
from arena_games.hanamikoji import Hanamikoji
from arena_games.match import Match


def after(*texts, options=None):
    """The match after these moves, each played by whoever is to move."""
    match = Match(Hanamikoji(2, options), None)
    for text in texts:
        match.play_text(None if match.seat == CHANCE else match.seat, text)
    return match


def random_states(seed, options=None):
    """Every state of one match of random play, the first and the last included."""
    game, rng = Hanamikoji(2, options), random.Random(seed)
    states = [game.start()]
    while (actor := game.actor(state := states[-1])) != OVER:
        if actor == CHANCE:
            action = game.sample_chance(state, rng)
        else:
            action = rng.choice(game.legal_actions(state))
        states.append(game.apply(state, action))
    return states


def share_won(bot, opponent, deals):
    """Over each deal from both seats."""
    bots = [builtin_strategy(b, "hanamikoji") if isinstance(b, str) else b for b in (bot, opponent)]
    wins = 0
    for seed in range(deals):
        wins += play_match("hanamikoji", bots, seed=seed).ranks == (1, 2)
        wins += play_match("hanamikoji", bots[::-1], seed=seed).ranks == (2, 1)
    return wins / (2 * deals)
