"""Self-play and gradient descent for the network of the Pigs `expert`.

It learns by temporal differences. A position's target is the exact average over the next turn's
dice and spinner, which is far less noisy than who went on to win.
"""

import random
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from arena_bots.builtin.three_little_pigs.dice import Floats
from arena_bots.builtin.three_little_pigs.endings import unchanged
from arena_bots.builtin.three_little_pigs.features import features
from arena_bots.builtin.three_little_pigs.network import Network
from arena_bots.builtin.three_little_pigs.planning import Plan
from arena_games.game import CHANCE, OVER
from arena_games.three_little_pigs import State, ThreeLittlePigs
from arena_games.three_little_pigs.actions import DONE

FIRST_UNITS, SECOND_UNITS = 96, 48
#: The turns played in each generation, by table size.
TURNS = {2: 1000, 3: 550, 4: 750, 5: 350}
GENERATIONS_KEPT = 16
STEPS, BATCH = 70, 96
FIRST_RATE, LAST_RATE = 2e-3, 5e-5
#: How much of the later turns' errors goes into a target (the lambda of TD), at first and at last.
FIRST_TRACE, LAST_TRACE = 0.9, 0.5


class Lessons(NamedTuple):
    """Positions of one table size, and the prospects that they should be given."""

    features: Floats
    targets: Floats


def joined(parts: list[Lessons]) -> Lessons:
    return Lessons(*map(np.concatenate, zip(*parts, strict=True)))


def random_game(players: int, rng: random.Random) -> ThreeLittlePigs:
    """A game, mostly with the usual options. A limit on turns keeps a new network from stalling."""
    options: dict[str, Any] = {"advanced": rng.random() < 0.5, "max_turns": 20 * players}
    if rng.random() < 0.05:
        options["pots"] = [rng.randint(0, 4) for _ in range(9)]
    if rng.random() < 0.08:
        options["piles_to_end"] = rng.randint(1, 7)
    if rng.random() < 0.08:
        options["max_turns"] = rng.randint(2, 8 * players)
    return ThreeLittlePigs(players, options)


def play_turn(
    game: ThreeLittlePigs, state: State, plan: Plan, careless: bool, rng: random.Random
) -> tuple[State, Floats]:
    """The position after the turn, and the prospects that best play had before it."""
    rolling, turn, builds = plan.rolling(), state.turns_played, None
    while state.turns_played == turn:
        step = state.step
        if game.actor(state) == CHANCE:
            action = game.sample_chance(state, rng)
        elif step.phase == "reroll":
            action = rolling.choose(step.dice, step.rerolls_left)
        elif careless:
            action = rng.choice(game.legal_actions(state))
        elif step.phase == "blow":
            action = plan.best_blow()
        else:
            builds = builds or iter(plan.best_builds(step.unspent))
            action = next(builds, DONE)
        state = game.apply(state, action)
    return state, rolling.expected[1:].reshape(game.players, -1)


def play_match(network: Network, players: int, trace: float, rng: random.Random) -> Lessons:
    game = random_game(players, rng)
    # Careless turns show the network the positions that weaker opponents bring about.
    carelessness = [0.6 if rng.random() < 0.08 else 0.03 for _ in range(players)]
    state = game.apply(game.start(), game.sample_chance(game.start(), rng))
    rows, expected = [], []
    while game.actor(state) != OVER:
        view = game.view(state, state.active_seat)
        rows.append(features(view, [unchanged(view)], view.turns_played)[0])
        careless = rng.random() < carelessness[view.seat]
        state, prospects = play_turn(game, state, Plan(network, view), careless, rng)
        expected.append(prospects)
    table, targets = np.concatenate(rows), np.array(expected)
    judged = network.run(table).prospects
    for turn in reversed(range(len(targets) - 1)):
        targets[turn] += trace * (targets[turn + 1] - judged[turn + 1])
    return Lessons(table, np.clip(targets, 0, 1))


def self_play(network: Network, players: int, trace: float, rng: random.Random) -> Lessons:
    matches: list[Lessons] = []
    while sum(len(match.targets) for match in matches) < TURNS[players]:
        matches.append(play_match(network, players, trace, rng))
    return joined(matches)


def gradients(network: Network, lessons: Lessons) -> list[Floats]:
    """The gradients of both prospects' cross-entropy, summed over positions, in weight order."""

    def flat(values: Floats) -> Floats:
        return values.reshape(-1, values.shape[-1])

    first, second, prospects = network.run(lessons.features)
    positions, seats, _ = first.shape
    by_logit = prospects - lessons.targets
    by_logit = flat(by_logit - by_logit.mean(axis=1, keepdims=True))
    by_second = (by_logit @ network.output.T) * (flat(second) > 0)
    by_shared = by_second.reshape(positions, seats, -1).sum(axis=1)
    by_first = (by_second @ network.second.T).reshape(first.shape)
    by_first += (by_shared @ network.pooled.T)[:, None] / seats
    by_first = flat(by_first * (first > 0))
    rows = flat(lessons.features)
    return [
        rows.T @ by_first,
        by_first.sum(axis=0),
        flat(first).T @ by_second,
        first.mean(axis=1).T @ by_shared,
        by_shared.sum(axis=0),
        flat(second).T @ by_logit,
        rows.T @ by_logit,
    ]


class Adam:
    """The Adam optimiser, which changes the network's weights in place."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._means = [np.zeros_like(weights) for weights in network]
        self._squares = [np.zeros_like(weights) for weights in network]
        self._steps = 0

    def step(self, slopes: list[Floats], rate: float) -> None:
        self._steps += 1
        corrected = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for weights, slope, mean, square in zip(
            self._network, slopes, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            # The floor keeps unused weights from decaying into subnormal numbers, which are slow.
            square += 0.01 * (slope * slope + 1e-12 - square)
            weights -= corrected * mean / np.sqrt(square) + 0.02 * rate * weights


def new_network(seed: int) -> Network:
    rng, game = np.random.default_rng(seed), ThreeLittlePigs()
    view = game.view(game.start(), 0)
    inputs = features(view, [unchanged(view)], 0)[0].shape[-1]

    def layer(rows: int, columns: int, scale: float) -> Floats:
        return rng.normal(0, scale / rows**0.5, (rows, columns)).astype(np.float32)

    # All that it knows at first is that a lead, the first feature, is good.
    shortcut = np.zeros((inputs, 2), np.float32)
    shortcut[0] = 1
    return Network(
        layer(inputs, FIRST_UNITS, 1.4),
        np.zeros(FIRST_UNITS, np.float32),
        layer(FIRST_UNITS, SECOND_UNITS, 1),
        layer(FIRST_UNITS, SECOND_UNITS, 1),
        np.zeros(SECOND_UNITS, np.float32),
        layer(SECOND_UNITS, 2, 0.05),
        shortcut,
    )


def train(
    network: Network, generations: int, seed: int, done: int = 0
) -> Iterator[tuple[Network, float]]:
    """Yields the network after each generation, with its mean error on unseen positions."""
    rng, sampler = random.Random(f"{seed} {done}"), np.random.default_rng([seed, done])
    adam = Adam(network)
    recent: deque[list[Lessons]] = deque()
    for generation in range(done, generations):
        progress = generation / generations
        trace = FIRST_TRACE + (LAST_TRACE - FIRST_TRACE) * progress
        recent.append([self_play(network, players, trace, rng) for players in TURNS])
        error = np.mean([abs(network.run(x).prospects - y).mean() for x, y in recent[-1]])
        # Early lessons go stale quickly, so the window starts small.
        while len(recent) > min(2 + generation // 4, GENERATIONS_KEPT):
            recent.popleft()
        pools = [joined(list(parts)) for parts in zip(*recent, strict=True)]
        for _ in range(STEPS):
            slopes = []
            for pool in pools:
                chosen = sampler.integers(len(pool.targets), size=BATCH)
                batch = Lessons(pool.features[chosen], pool.targets[chosen])
                slopes.append(gradients(network, batch))
            rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * progress
            adam.step([np.sum(parts, axis=0) for parts in zip(*slopes, strict=True)], rate)
        yield network, float(error)
