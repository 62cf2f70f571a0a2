"""Measures playouts against the first release's, and the vector environment against PettingZoo's.

All figures are for one core, in seconds of processor time. The argument is the seconds for each.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from testbed.kernels import loaded_kernel

from arena_bots import Turn
from arena_bots.simulator import Simulator
from arena_bots.training import make_env, make_vector_env
from arena_games.match import Match
from arena_games.registry import game_class

RELEASE = "0b40ffd"
TABLES = (("hanamikoji", 2), ("three_little_pigs", 2), ("three_little_pigs", 4))
SECONDS = float(sys.argv[1]) if sys.argv[1:] else 2.0
REPEATS = 3
MATCHES_AT_ONCE = 1024

# Its first stretch fills the rules' caches.
_RELEASED_PLAYOUTS = """
import sys, time, arena_bots
from arena_bots.simulator import Simulator
from arena_games.match import Match
from arena_games.registry import game_class
folder, game, players, seconds = sys.argv[1:]
assert arena_bots.__file__.startswith(folder), arena_bots.__file__
match = Match(game_class(game)(int(players)), b"deal")
simulator = Simulator(arena_bots.Turn.at(match.game, match.state))
for _ in range(2):
    started, count = time.process_time(), 0
    while (spent := time.process_time() - started) < float(seconds):
        simulator.play_out(simulator.sample_state())
        count += 1
print(count / spent)
"""


def rate(work: Callable[[], tuple[int, float]]) -> float:
    """Repeats work that returns how much it did, and in how many seconds."""
    done, spent = 0, 0.0
    while spent < SECONDS:
        count, seconds = work()
        done, spent = done + count, spent + seconds
    return done / spent


def released_playouts(release: str, game: str, players: int) -> float:
    path = os.pathsep.join(f"{release}/{folder}" for folder in ("proto", "server", "bots"))
    command = [sys.executable, "-c", _RELEASED_PLAYOUTS, release, game, str(players), str(SECONDS)]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))


def playouts(game: str, players: int) -> float:
    match = Match(game_class(game)(players), b"deal")

    def work() -> tuple[int, float]:
        started = time.process_time()
        means = Simulator(Turn.at(match.game, match.state)).playouts(1000)
        return 1000 * len(means), time.process_time() - started

    return rate(work)


def pettingzoo_steps(game: str, players: int) -> float:
    env, rng = make_env(game, players), np.random.default_rng(0)
    env.reset(seed=0)
    mask = env.observe(env.agent_selection)["action_mask"]

    def work() -> tuple[int, float]:
        nonlocal mask
        # Choosing is the policy's work, so neither environment is charged for it.
        action = rng.choice(np.flatnonzero(mask))
        started = time.process_time()
        env.step(action)
        if env.match.over:
            env.reset()
        mask = env.observe(env.agent_selection)["action_mask"]
        return 1, time.process_time() - started

    rate(work)
    return rate(work)


def vector_steps(game: str, players: int) -> float:
    env, rng = make_vector_env(game, MATCHES_AT_ONCE, 0, players=players), np.random.default_rng(0)
    step = env.reset()

    def work() -> tuple[int, float]:
        nonlocal step
        legal, counts = np.flatnonzero(step.action_mask), step.action_mask.sum(axis=1)
        actions = legal[counts.cumsum() - 1 - rng.integers(counts)] % step.action_mask.shape[1]
        started = time.process_time()
        step = env.step(actions)
        return MATCHES_AT_ONCE, time.process_time() - started

    return rate(work)


def print_table(
    old_title: str, old: Callable[..., float], new_title: str, new: Callable[..., float]
) -> None:
    print(f"\n| Game | Players | {old_title} | {new_title} | Ratio |\n|---|--:|--:|--:|--:|")
    for game, players in TABLES:
        loaded_kernel(game)
        pairs = [(old(game, players), new(game, players)) for _ in range(REPEATS)]
        slow, quick = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"| {game} | {players} | {slow:,.0f} | {quick:,.0f} | {quick / slow:.0f} |", flush=True
        )


with tempfile.TemporaryDirectory() as unpacked:
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "-x", "-C", unpacked], input=archive, check=True)
    print_table(
        f"`play_out` at {RELEASE}, a second",
        lambda game, players: released_playouts(unpacked, game, players),
        "`playouts`, a second",
        playouts,
    )
print_table("PettingZoo's steps a second", pettingzoo_steps, "`make_vector_env`'s", vector_steps)
