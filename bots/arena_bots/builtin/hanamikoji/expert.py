"""`expert`: a network trained by self-play proposes actions, and playouts choose among them.

The network's preferences are a prior for each action's value, which the playouts correct as their
evidence grows. `effort` is the most moves to simulate for a decision. With too little for one batch
of playouts, the network plays alone. scripts/train_hanamikoji_expert.py makes its weights.
"""

import math
import time
from functools import cache, partial

import numpy as np

from arena_bots.builtin import Builtin
from arena_bots.builtin.hanamikoji.choices import CHOICES, Array
from arena_bots.builtin.hanamikoji.playouts import guess_cards, play_out
from arena_bots.builtin.hanamikoji.policy import Model, Policy
from arena_bots.builtin.hanamikoji.rounds import STEPS, Rounds
from arena_bots.turn import Turn
from arena_games.hanamikoji import Action, View

_MOST_CANDIDATES = 6
_PLAYOUTS_A_BATCH = 192
#: In results, from -1 to 1: what a unit of log-chance is worth, and by step how far off that tends
#: to be. Both are fitted to long playouts. Late in a round, one card can decide everything.
_PRIOR_SCALE = 0.02
_PRIOR_ERRORS = np.geomspace(0.025, 0.25, STEPS)
#: An action is dropped once it trails the best by this many standard errors.
_DOUBT = 1.6
#: Candidates that stay level at this standard error are as good as each other.
_PRECISION = 0.02
_SHARE_OF_CLOCK = 0.6

_model = cache(Model.load)


def choose(turn: Turn[View, Action], model: Model, effort: int) -> Action:
    if len(turn.legal_actions) == 1:
        return turn.legal_actions[0]
    deadline = time.monotonic() + _SHARE_OF_CLOCK * (turn.move_time or math.inf)
    rng = np.random.default_rng(turn.rng.getrandbits(64))
    seen = Rounds.seen_in(turn.observation)
    policy = Policy(model, seen)
    priors = _PRIOR_SCALE * policy.log_chances
    candidates = np.argsort(-priors, kind="stable")[:_MOST_CANDIDATES]
    results = np.zeros((len(candidates), 0))
    # Early playouts are long and have little to correct, so they get less of the effort.
    moves = effort * (seen.step + 1) // STEPS
    batches = moves // (_PLAYOUTS_A_BATCH * (STEPS - seen.step))
    # A generous first estimate of a batch's time, until one has been measured.
    batch_time = 0.001 * (STEPS - seen.step)
    while True:
        values, error = _estimate(priors[candidates], _PRIOR_ERRORS[seen.step], results)
        kept = np.argsort(-values, kind="stable")[: (values >= values.max() - _DOUBT * error).sum()]
        candidates, results = candidates[kept], results[kept]
        started = time.monotonic()
        is_settled = len(candidates) == 1 or error < _PRECISION
        if is_settled or not batches or started + batch_time > deadline:
            break
        guesses = guess_cards(seen, policy, _PLAYOUTS_A_BATCH // len(candidates), rng)
        results = np.hstack([results, play_out(model, guesses, policy.options[candidates], rng)])
        batches, batch_time = batches - 1, time.monotonic() - started
    action = CHOICES[int(policy.options[candidates[0]])].action
    assert action is not None
    return action


def _estimate(priors: Array, prior_error: float, results: Array) -> tuple[Array, float]:
    """Each candidate's value above the average one's, and the standard error of a difference."""
    priors, playouts = priors - priors.mean(), results.shape[1]
    if not playouts:
        return priors, math.sqrt(2) * prior_error
    # What the candidates share on a guess is its luck, and says nothing about them.
    gains = results - results.mean(0)
    variance = gains.var(1).sum() / (len(gains) - 1)
    # Playouts that all agree may still have missed a rare deal.
    noise = (variance + 1 / playouts) / playouts
    weight = prior_error**2 / (prior_error**2 + noise)
    return priors + weight * (gains.mean(1) - priors), math.sqrt(2 * weight * noise)


BOT = Builtin(
    lambda effort: partial(choose, model=_model(), effort=effort),
    revision=2,
    effort=8000,
    judge="arena_bots.builtin.hanamikoji.judge:JUDGE",
)
