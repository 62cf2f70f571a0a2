"""Trains the learner at Hanamikoji by self-play, with REINFORCE and Adam."""

import argparse
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from learner.policy import TRAITS, WEIGHTS_FILE, Floats, Policy
from numpy.typing import NDArray

from arena_bots.training import make_env

MATCHES_AN_UPDATE = 50
LEARNING_RATE = 0.01
ENTROPY_BONUS = 0.02


class Batch(NamedTuple):
    """The decisions to learn from, a row each."""

    observations: Floats
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    #: How well the match ended for the agent that decided.
    rewards: Floats


def lead(infos: Mapping[str, Mapping[str, int]], agent: str) -> int:
    return 2 * infos[agent]["score"] - sum(info["score"] for info in infos.values())


class SelfPlay:
    """Plays many matches abreast, so that the network is asked once for all of them."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        # Matches of one round tie each reward to a few decisions, which speeds up learning.
        options = {"max_rounds": 1}
        self.envs = [make_env("hanamikoji", options=options) for _ in range(MATCHES_AN_UPDATE)]

    def play(self, policy: Policy) -> Batch:
        for env in self.envs:
            env.reset(seed=int(self.rng.integers(1 << 62)))
        steps, deciders = [], []
        while playing := [env for env in self.envs if not any(env.terminations.values())]:
            seen = [env.observe(env.agent_selection) for env in playing]
            observations = np.array([arrays["observation"] for arrays in seen])
            masks = np.array([arrays["action_mask"] for arrays in seen])
            logits = policy.logits(observations, masks)
            # With Gumbel noise, the greatest logit is a draw from the softmax.
            actions = (logits + self.rng.gumbel(size=logits.shape)).argmax(axis=1)
            steps.append((observations, masks, actions))
            for env, action in zip(playing, actions, strict=True):
                deciders.append((env, env.agent_selection))
                env.step(action)
        # The score says more about a decision than the bare win or loss in `env.rewards`.
        rewards = np.array([lead(env.infos, agent) / 10 for env, agent in deciders], np.float32)
        observations, masks, actions = map(np.concatenate, zip(*steps, strict=True))
        return Batch(observations, masks, actions, rewards)


def gradients(policy: Policy, batch: Batch) -> Sequence[Floats]:
    """For each of the policy's arrays, the direction in which reward and entropy grow."""
    logits = policy.logits(batch.observations, batch.masks)
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    surprise = -np.log(chances + 1e-12)
    entropy = (chances * surprise).sum(axis=1, keepdims=True)
    by_logit = chances * (ENTROPY_BONUS * (surprise - entropy) - batch.rewards[:, None])
    by_logit[np.arange(len(logits)), batch.actions] += batch.rewards
    by_trait = by_logit @ TRAITS / len(logits)
    hidden = policy.hidden(batch.observations)
    by_hidden = by_trait @ policy.trait_weights.T * (hidden > 0)
    return (
        batch.observations.T @ by_hidden,
        by_hidden.sum(axis=0),
        hidden.T @ by_trait,
        by_trait.sum(axis=0),
    )


def train(matches: int, seed: int) -> Policy:
    rng = np.random.default_rng(seed)
    policy, self_play = Policy.untrained(rng), SelfPlay(rng)
    moments = [np.zeros((2, *weights.shape), np.float32) for weights in policy]
    updates = -(-matches // MATCHES_AN_UPDATE)
    for update in range(1, updates + 1):
        steps = gradients(policy, self_play.play(policy))
        rate = LEARNING_RATE * (1 - (update - 1) / updates)
        for weights, step, (mean, square) in zip(policy, steps, moments, strict=True):
            mean += 0.1 * (step - mean)
            square += 0.001 * (step**2 - square)
            scale = np.sqrt(square / (1 - 0.999**update)) + 1e-8
            weights += rate * mean / (1 - 0.9**update) / scale
        if update % 100 == 0:
            print(f"{update * MATCHES_AN_UPDATE} of {matches} matches", flush=True)
    return policy


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=80_000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    arguments = parser.parse_args()
    if arguments.matches < 1 or arguments.seed < 0:
        parser.error("--matches must be at least 1, and --seed at least 0")
    np.savez(WEIGHTS_FILE, **train(arguments.matches, arguments.seed)._asdict())
    print(f"Wrote {WEIGHTS_FILE}")
