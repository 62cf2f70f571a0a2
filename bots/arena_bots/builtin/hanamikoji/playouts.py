"""Guesses at the hidden cards, and the network's play from them to the end of the round."""

import numpy as np

from arena_bots.builtin.hanamikoji.choices import SLOT_COUNT, Array
from arena_bots.builtin.hanamikoji.policy import Model, Policy, hidden_features, open_choices
from arena_bots.builtin.hanamikoji.rounds import STEPS, Rounds

#: Under 1, because the opponent may not hide its cards as the network does.
_TRUST = 0.8


def guess_cards(
    seen: Rounds, policy: Policy, count: int, rng: np.random.Generator, deals_a_guess: int = 4
) -> Rounds:
    """Fills in the hidden cards, favouring those that explain how the opponent has played."""
    deals = seen.columns(np.zeros(deals_a_guess * count, np.intp))
    deals.redeal(rng)
    log_weights = _TRUST * (policy.scores[SLOT_COUNT:] * hidden_features(deals)).sum((0, 1))
    running = np.exp(log_weights - log_weights.max()).cumsum(dtype=np.float64)
    marks = (np.arange(count) + rng.random()) / count
    return deals.columns(np.searchsorted(running, marks * running[-1]))


def play_out(model: Model, guesses: Rounds, options: Array, rng: np.random.Generator) -> Array:
    """The chooser's results [option, guess]. All options meet the same guesses and luck."""
    count = guesses.size
    rounds = guesses.columns(np.tile(np.arange(count), len(options)))
    rounds.advance(options.repeat(count))
    while rounds.step < STEPS:
        chosen, columns = open_choices(rounds)
        if len(columns):
            policy = Policy(model, rounds.columns(columns))
            chosen[columns] = policy.options[policy.sample(rng.random(count)[columns % count])]
        rounds.advance(chosen)
    results: Array = (1 - 2 * guesses.side) * rounds.results(model.prospects)
    return results.reshape(len(options), count)
