"""Trains the learner at Hanamikoji by self-play, as an actor and critic, with Adam."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from learner.policy import TRAITS, WEIGHTS_FILE, Floats, Layers, Policy
from numpy.typing import NDArray

from arena_bots.training import Step, make_vector_env

MATCHES_AT_ONCE = 256
STEPS_AN_UPDATE = 12
LEARNING_RATE = 0.003
ENTROPY_BONUS = 0.02
#: How far a decision is judged by what came of it, and not by the critic's next estimate.
TRACE_DECAY = 0.7


class Choice(NamedTuple):
    """A decision in each match, with what is needed to learn from it."""

    step: Step
    layers: Layers
    actions: NDArray[np.intp]
    #: For each trait's score, how it raises the chosen action's log-chance, and the entropy.
    toward_action: Floats
    toward_entropy: Floats


def choose(policy: Policy, step: Step, rng: np.random.Generator) -> Choice:
    """Draws each match's action from the softmax of its legal ones."""
    layers = policy.layers(step.observation)
    # Few actions are legal, so they are worked on in one flat array, with a stretch for each match.
    legal = np.flatnonzero(step.action_mask.view(np.bool_))
    rows, numbers = np.divmod(legal, len(TRAITS))
    starts = np.searchsorted(rows, np.arange(MATCHES_AT_ONCE))
    logits = (layers.output[:, :-1] @ TRAITS.T).ravel()[legal]
    logits -= np.maximum.reduceat(logits, starts)[rows]
    logits -= np.log(np.add.reduceat(np.exp(logits), starts))[rows]
    # With Gumbel noise, the greatest logit is a draw from the softmax.
    noisy = logits + rng.gumbel(size=len(legal))
    actions = numbers[noisy == np.maximum.reduceat(noisy, starts)[rows]]

    def by_trait(by_action: Floats) -> Floats:
        spread = np.zeros(step.action_mask.shape, np.float32)
        spread.ravel()[legal] = by_action
        return spread @ TRAITS

    chances = np.exp(logits)
    entropy = -np.add.reduceat(chances * logits, starts)
    toward_entropy = by_trait(-chances * (logits + entropy[rows]))
    return Choice(step, layers, actions, TRAITS[actions] - by_trait(chances), toward_entropy)


def advantages(choices: Sequence[Choice]) -> list[Floats]:
    """For all but the last choice, how much better things went than its seat had expected."""
    found: list[Floats] = []
    advantage = np.zeros(MATCHES_AT_ONCE, np.float32)
    for now, later in zip(choices[-2::-1], choices[:0:-1], strict=True):
        seat, after = now.step.seat, later.step
        ahead = later.layers.output[:, -1] + TRACE_DECAY * advantage
        # What one seat gains, the other loses.
        ahead = np.where(after.seat == seat, ahead, -ahead)
        reward = after.rewards[np.arange(MATCHES_AT_ONCE), seat]
        advantage = np.where(after.done, reward, ahead) - now.layers.output[:, -1]
        found.append(advantage)
    return found[::-1]


def gradients(policy: Policy, choices: Sequence[Choice]) -> Sequence[Floats]:
    """For each of the policy's arrays, the direction in which it plays and judges better."""
    advantage = np.concatenate(advantages(choices))[:, None]
    columns = [(c.step.observation, *c.layers[:2], *c[-2:]) for c in choices[:-1]]
    observations, first, second, toward_action, toward_entropy = map(
        np.concatenate, zip(*columns, strict=True)
    )
    by_output = np.hstack([advantage * toward_action + ENTROPY_BONUS * toward_entropy, advantage])
    by_second = by_output @ policy.output_weights.T * (second > 0)
    by_first = by_second @ policy.second_weights.T * (first > 0)
    return [
        gradient / len(advantage)
        for inputs, by in ((observations, by_first), (first, by_second), (second, by_output))
        for gradient in (inputs.T @ by, by.sum(axis=0))
    ]


def train(matches: int, seed: int) -> Policy:
    rng = np.random.default_rng(seed)
    policy, env = Policy.untrained(rng), make_vector_env("hanamikoji", MATCHES_AT_ONCE, seed)
    moments = [np.zeros((2, *weights.shape), np.float32) for weights in policy]
    step, played, update = env.reset(), 0, 0
    while played < matches:
        rate, update = LEARNING_RATE * (1 - played / matches), update + 1
        choices = [choose(policy, step, rng)]
        for _ in range(STEPS_AN_UPDATE):
            step = env.step(choices[-1].actions)
            choices.append(choose(policy, step, rng))
            played += int(step.done.sum())
        changes = gradients(policy, choices)
        for weights, change, (mean, square) in zip(policy, changes, moments, strict=True):
            mean += 0.1 * (change - mean)
            square += 0.001 * (change**2 - square)
            scale = np.sqrt(square / (1 - 0.999**update)) + 1e-8
            weights += rate * mean / (1 - 0.9**update) / scale
        if update % 200 == 0:
            print(f"{played} of {matches} matches", flush=True)
    return policy


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200_000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    arguments = parser.parse_args()
    if arguments.matches < 1 or arguments.seed < 0:
        parser.error("--matches must be at least 1, and --seed at least 0")
    np.savez(WEIGHTS_FILE, **train(arguments.matches, arguments.seed)._asdict())
    print(f"Wrote {WEIGHTS_FILE}")
