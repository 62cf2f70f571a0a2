"""Trains the weights of Hanamikoji's `expert` by self-play, from nothing.

    OMP_NUM_THREADS=1 python scripts/train_hanamikoji_expert.py

The policy follows its gradient, with a bonus for entropy that fades. Its baseline is a critic that
sees every card, which takes most of the luck out of a result. The same network learns to tell the
opponent's real cards from a random guess, and a table learns what markers are worth between rounds.
Raise the bot's `revision` with new weights.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena_bots.builtin.hanamikoji.choices import SLOT_COUNT, Array
from arena_bots.builtin.hanamikoji.network import each_geisha, features, forward, seen_measures
from arena_bots.builtin.hanamikoji.policy import (
    SCORE_COUNT,
    WEIGHTS,
    Model,
    Policy,
    hidden_features,
    open_choices,
)
from arena_bots.builtin.hanamikoji.rounds import (
    COPIES,
    DECISIVE,
    MARKERS,
    STEPS,
    Rounds,
    count_cards,
    marker_numbers,
)

UPDATES = 4400
ROUNDS_AN_UPDATE = 384
LEARNING_RATE = 6e-3
FIRST_ENTROPY_BONUS, LAST_ENTROPY_BONUS = 0.07, 0.015
#: How far a decision's return trusts what really followed, rather than the critic.
LAMBDA = 0.75
GUESS_WEIGHT = 0.2
LAST_ROUND_SHARE = 0.06


class Decisions(NamedTuple):
    """One step of the rounds in which there was a choice, with all that the gradients need."""

    columns: Array
    sign: int
    policy: Policy
    trace: list[Array]
    picked: Array
    #: The real hidden cards' features less those of a random guess.
    contrast: Array
    critic_inputs: Array
    critic_trace: list[Array]
    values: Array


class Soap:
    """Adam in the eigenvectors of a matrix's gradients (SOAP), which needs far fewer games."""

    def __init__(self, matrix: Array) -> None:
        self.matrix, self.steps = matrix, 0
        self.mean, self.square = np.zeros_like(matrix), np.zeros_like(matrix)
        self.spreads = [np.zeros((size, size), np.float32) for size in matrix.shape]
        self.bases = [np.eye(size, dtype=np.float32) for size in matrix.shape]

    def descend(self, gradient: Array, rate: float) -> None:
        for spread, side in zip(self.spreads, (gradient, gradient.T), strict=True):
            spread += 0.02 * (side @ side.T - spread)
        if self.steps % 20 == 0:
            self.bases = [np.linalg.eigh(spread)[1] for spread in self.spreads]
        self.steps += 1
        left, right = self.bases
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.02 * ((left.T @ gradient @ right) ** 2 - self.square)
        scale = np.sqrt(self.square / (1 - 0.98**self.steps)) + 1e-7
        step = np.clip(left.T @ self.mean @ right / scale, -1, 1)
        self.matrix -= rate * (left @ step @ right.T + 0.01 * self.matrix)


def new_layers(inputs: int, width: int, outputs: int, rng: np.random.Generator) -> list[Array]:
    block = [(2 * width, width, 0.25), (width, 2 * width, 0.6), (width, width, 0.6)]
    shapes = [(width, inputs, 1.4), *block, *block, (outputs, width, 0.02)]
    return [
        rng.normal(0, gain / columns**0.5, (rows, columns)).astype(np.float32)
        for rows, columns, gain in shapes
    ]


def backward(
    layers: Sequence[Array], inputs: Array, trace: list[Array], slope: Array, sums: list[Array]
) -> None:
    """Adds each layer's gradient to `sums`, given the slope of the loss in the scores."""

    def outer(above: Array, below: Array) -> Array:
        product: Array = above.reshape(len(above), -1) @ below.reshape(len(below), -1).T
        return product

    sums[-1] += outer(slope, trace[-1])
    slope = each_geisha(layers[-1].T, slope)
    for block in reversed(range(len(trace) // 4)):
        first = 1 + 3 * block
        gather, spread, own = layers[first : first + 3]
        hidden, total, summary, active = trace[4 * block : 4 * block + 4]
        term_slope = slope * active
        shared_slope = term_slope.sum(1)
        summary_slope = (spread.T @ shared_slope) * (summary > 0)
        sums[first] += outer(summary_slope, total)
        sums[first + 1] += outer(shared_slope, summary)
        sums[first + 2] += outer(term_slope, hidden)
        slope += each_geisha(own.T, term_slope)
        slope += (gather.T @ summary_slope)[:, None]
    slope *= trace[0] > 0
    sums[0] += outer(slope, inputs)


def critic_features(rounds: Rounds, seen: Array) -> Array:
    us, them = rounds.side, 1 - rounds.side
    cards = rounds.placed + rounds.secrets
    lead = 2 * (cards[us] - cards[them]) + rounds.markers * (1 - 2 * us)
    to_draw = [rounds.draws[rounds.next_turn + (rounds.next_turn + s) % 2 :: 2] for s in (us, them)]
    ours, theirs = (
        rounds.hands[side] + count_cards(draws)
        for side, draws in zip((us, them), to_draw, strict=True)
    )
    hidden = features(
        [
            (rounds.secrets[them], (1,)),
            (rounds.hands[them], (1, 2)),
            (ours, (1, 2, 3, 4)),
            (theirs, (1, 2, 3, 4)),
            (lead, range(-2, 4)),
            (lead + 2 * (ours - theirs), (-2, 0, 1, 3)),
            *((count_cards(draws[-1:]), (1,)) for draws in to_draw),
        ],
        rounds.size,
    )
    return np.concatenate([seen, hidden])


def self_play(
    model: Model, critic: list[Array], rounds: Rounds, rng: np.random.Generator
) -> list[Decisions]:
    steps = []
    while rounds.step < STEPS:
        chosen, columns = open_choices(rounds)
        if len(columns):
            deciding = rounds.columns(columns)
            trace: list[Array] = []
            critic_trace: list[Array] = []
            policy = Policy(model, deciding, trace)
            picked = policy.sample(rng.random(len(columns)))
            chosen[columns] = policy.options[picked]
            inputs = critic_features(deciding, policy.inputs)
            values = np.tanh(forward(critic, inputs, critic_trace)[0].sum(0))
            contrast = hidden_features(deciding)
            deciding.redeal(rng)
            contrast -= hidden_features(deciding)
            sign = 1 - 2 * rounds.side
            steps.append(
                Decisions(
                    columns, sign, policy, trace, picked, contrast, inputs, critic_trace, values
                )
            )
        rounds.advance(chosen)
    return steps


def policy_slope(step: Decisions, advantages: Array, entropy_bonus: float) -> Array:
    policy = step.policy
    surprise = policy.log_chances - policy.totals(policy.chances * policy.log_chances)
    by_option = policy.chances * (advantages[policy.columns] + entropy_bonus * surprise)
    by_option[step.picked] -= advantages
    first, second, _ = policy.outcomes == policy.outcomes.min(0)
    places = np.where(first, policy.places[0], np.where(second, *policy.places[1:]))
    sums = np.bincount(places.ravel(), np.tile(by_option, len(places)), policy.scores.size)
    slope = sums.astype(np.float32).reshape(policy.scores.shape)
    slope[0] = 0
    margin = (policy.scores[SLOT_COUNT:] * step.contrast).sum((0, 1))
    slope[SLOT_COUNT:] = step.contrast * (GUESS_WEIGHT * (np.tanh(margin / 2) - 1) / 2)
    return slope


class Prospects:
    """Recent mean returns by markers, with geishas of equal charm pooled."""

    def __init__(self) -> None:
        alike = np.concatenate([np.sort(MARKERS[COPIES[:, 0] == c], 0) for c in np.unique(COPIES)])
        self.classes = marker_numbers(alike)
        self.sums, self.counts = np.zeros((2, len(self.classes)))

    def learn(self, markers: Array, returns: Array) -> Array:
        classes = self.classes[marker_numbers(markers)]
        self.sums = 0.997 * self.sums + np.bincount(classes, returns, len(self.sums))
        self.counts = 0.997 * self.counts + np.bincount(classes, None, len(self.sums))
        # Rare positions lean on a rough count of the markers.
        rough = np.tanh(0.03 * ((COPIES + 3) * MARKERS).sum(0))
        prospects: Array = (self.sums[self.classes] + 10 * rough) / (self.counts[self.classes] + 10)
        return prospects


def train(updates: int, seed: int, out: Path) -> None:
    rng = np.random.default_rng(seed)
    markers = np.zeros((len(COPIES), ROUNDS_AN_UPDATE), np.int16)
    sample = Rounds.dealt(markers, markers[0], rng)
    seen = features(seen_measures(sample), sample.size)
    model = Model(new_layers(len(seen), 64, SCORE_COUNT, rng), np.zeros(len(DECISIVE)))
    critic = new_layers(len(critic_features(sample, seen)), 48, 1, rng)
    optimisers = [Soap(layer) for layer in (*model.layers, *critic)]
    prospects = Prospects()
    for update in range(1, updates + 1):
        remaining = 1 - update / (updates + 1)
        bonus = LAST_ENTROPY_BONUS * (FIRST_ENTROPY_BONUS / LAST_ENTROPY_BONUS) ** remaining
        is_last = rng.random(ROUNDS_AN_UPDATE) < LAST_ROUND_SHARE
        rounds = Rounds.dealt(markers, is_last, rng)
        steps = self_play(model, critic, rounds, rng)

        returns = rounds.results(model.prospects).astype(np.float32)
        policy_sums = [np.zeros_like(layer) for layer in model.layers]
        critic_sums = [np.zeros_like(layer) for layer in critic]
        for step in reversed(steps):
            advantages = step.sign * returns[step.columns] - step.values
            slope = policy_slope(step, advantages, bonus)
            backward(model.layers, step.policy.inputs, step.trace, slope, policy_sums)
            slope = np.tile(-advantages, (1, len(COPIES), 1))
            backward(critic, step.critic_inputs, step.critic_trace, slope, critic_sums)
            returns[step.columns] = step.sign * (step.values + LAMBDA * advantages)
        rate = LEARNING_RATE * min(update / 20, 1, 1.5 * remaining)
        for optimiser, gradient in zip(optimisers, policy_sums + critic_sums, strict=True):
            optimiser.descend(gradient / ROUNDS_AN_UPDATE, rate)
        model.prospects[:] = prospects.learn(markers[:, ~is_last], returns[~is_last])

        # An undecided round is followed by another, which the other side starts.
        markers = -rounds.scored_markers()
        markers[:, DECISIVE[marker_numbers(markers)]] = 0
        if update % 100 == 0 or update == updates:
            model.save(out)
            opening = steps[0].policy
            entropy = -(opening.chances * opening.log_chances).sum() / ROUNDS_AN_UPDATE
            print(
                f"update {update}: {time.process_time():.0f} s of CPU, the opening's entropy is "
                f"{entropy:.2f}, starting is worth {model.prospects[len(DECISIVE) // 2]:+.3f}",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Trains Hanamikoji's expert by self-play.")
    parser.add_argument("--updates", type=int, default=UPDATES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    train(arguments.updates, arguments.seed, arguments.out)
