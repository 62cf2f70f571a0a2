"""Measures how many matches `tournament compare` needs to find a gain of 20 Elo.

python -m benchmarks.compare_matches [--matches N] [--runs N]

Two real bots about 20 Elo apart play paired deals. Their five counts are tilted to a gain of
exactly 20, and the real test runs on pairs drawn from them. For unpaired deals, each match is
paired instead with the other seating of every deal.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from testbed.error_rates import run_tests, with_gain

from arena_tournament.authoring.compare.tally import lead_of
from arena_tournament.ratings.sequential import Hypotheses
from arena_tournament.store.reader import Results

_GAIN = 20
#: A game, and for each of two copies of `greedy` the share of its moves that are random.
_PAIRS = (
    ("hanamikoji", 0.0, 0.06),
    ("three_little_pigs", 0.0, 0.045),
    ("hanamikoji", 0.3, 0.36),
    ("three_little_pigs", 0.3, 0.335),
)
_BOT = """
from arena_bots import run
from arena_bots.builtin import builtin_strategy

greedy = builtin_strategy("greedy", "{game}")
run(lambda t: t.rng.choice(t.legal_actions) if t.rng.random() < {slips} else greedy(t))
"""
# Clocks that a busy machine cannot break: a fault would count as a loss.
_LEAGUE = "move_time: 60s\nstart_time: 300s\ngames: [{{game: {game}}}]\nbots: [{{path: '*.py'}}]\n"


def measure_counts(
    game: str, slips: tuple[float, float], matches: int
) -> tuple[list[int], list[int]]:
    """The five counts with paired deals, and without."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "league.yaml").write_text(_LEAGUE.format(game=game))
        for file, share in zip(("a.py", "b.py"), slips, strict=True):
            (folder / file).write_text(_BOT.format(game=game, slips=share))
        # Hypotheses so close together leave the test undecided until the cap.
        words = f"compare a.py b.py --league league.yaml --elo1 0.001 --max-matches {matches}"
        words += " --seed 1 --out results --format json"
        command = [str(Path(sys.executable).with_name("tournament")), *words.split()]
        printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
        with Results(folder / "results") as results:
            outcomes = results.outcomes(results.plan.boards[0])
    seat = outcomes.bot.argmin(axis=1)
    ours, theirs = outcomes.rank[outcomes.bot == 0], outcomes.rank[outcomes.bot == 1]
    half_points = (ours < theirs).astype(int) + (ours <= theirs)
    first, second = (np.bincount(half_points[seat == n], minlength=3) for n in (0, 1))
    return json.loads(printed)["pentanomial"], np.convolve(first, second).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=4000)
    parser.add_argument("--runs", type=int, default=1000)
    arguments = parser.parse_args()
    print("| Game | Random moves | Measured gap | Deals | Mean | 9 runs of 10 | Found |")
    print("|---|---|--:|---|--:|--:|--:|")
    for game, fewer, more in _PAIRS:
        paired, unpaired = measure_counts(game, (fewer, more), arguments.matches)
        gap, error, _ = lead_of(paired)
        for deals, counts in (("paired", paired), ("unpaired", unpaired)):
            runs = run_tests(Hypotheses(), with_gain(counts, _GAIN), arguments.runs)
            print(
                f"| {game} | {fewer:.1%}, {more:.1%} | {gap:.0f} ± {error:.0f} | {deals} "
                f"| {runs.mean_matches:,.0f} | {runs.long_matches:,.0f} | {runs.passed:.0%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
