"""Prints how well `tournament analyse` finds blunders and orders bots, and if its errors hold.

python -m benchmarks.judges [blunders] [order] [errors] [--game G] [--matches N] [--seed N]
"""

import argparse
import math
import os
import tempfile
from itertools import islice
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
from testbed.analysis import GAMES, analysed, find_blunders, store_matches

from arena_bots.builtin import builtin_strategy
from arena_bots.builtin.hanamikoji.judge import playouts
from arena_bots.judge import Verdict, measured
from arena_bots.turn import Turn
from arena_tournament.ratings.student import t_95
from arena_tournament.reporting.analysis.judges import Playouts
from arena_tournament.reporting.decisions import Decision, decisions_of
from arena_tournament.store.reader import Results

_MOVES_MEASURED_AGAIN, _HANAMIKOJI_BATCHES, _PIGS_PLAYOUTS = 10, 50, 100


def blunders(folder: Path, game: str, matches: int, seed: int) -> str:
    found = find_blunders(folder / "careless", game, matches, seed=seed)
    return (
        f"{found.listed} of the 20 worst moves are among the {found.blunders} played at random, "
        f"of {found.decisions:,} decisions"
    )


def order(folder: Path, game: str, matches: int, seed: int) -> str:
    means = []
    for bot in ("expert", "greedy", "random"):
        found = _analysis_of(bot, folder, game, matches, seed)
        means.append(f"`{bot}` {found['mean_cost']:.2%} ± {found['error']:.2%}")
    return "mean costs are " + ", ".join(means)


def errors(folder: Path, game: str, matches: int, seed: int) -> str:
    """Measures `greedy`'s worst moves again. Being picked as the worst could raise them."""
    worst = _analysis_of("greedy", folder, game, matches, seed)["worst"]
    gaps, within = [], 0
    with Results(folder / "greedy") as results:
        for move in worst[:_MOVES_MEASURED_AGAIN]:
            decisions = decisions_of(results.match(move["match"]))
            decision = next(one for one in decisions if one.move == move["move"])
            again = _measured_again(decision, decision.game.parse_action(move["better"]))
            gaps.append((move["cost"], again.cost))
            within += abs(move["cost"] - again.cost) <= math.hypot(move["error"], again.error)
    told, found = map(fmean, zip(*gaps, strict=True))
    spread = stdev(first - second for first, second in gaps)
    error = t_95(len(gaps) - 1) * spread / math.sqrt(len(gaps))
    return (
        f"the {len(gaps)} worst moves of `greedy` cost {told:.1%} by the analysis, and "
        f"{found:.1%} ± {error:.1%} when measured again; {within} agree within their errors"
    )


def _analysis_of(bot: str, folder: Path, game: str, matches: int, seed: int) -> dict[str, Any]:
    if not (folder / bot).exists():
        store_matches(folder / bot, game, bot, matches, seed=seed)
    return analysed(folder / bot)


def _measured_again(decision: Decision, best: Any) -> Verdict:
    """By many more of Hanamikoji's playouts, or by whole matches of `expert`."""
    game, actions = decision.game, [best, decision.action]
    turn = Turn.at(game, decision.state, seed=decision.move)
    if game.name == "hanamikoji":
        wins = np.hstack(list(islice(playouts(turn, actions), _HANAMIKOJI_BATCHES))).tolist()
    else:
        wins = Playouts(turn, builtin_strategy("expert", game.name)).wins(actions, _PIGS_PLAYOUTS)
    return measured(best, wins[0], wins[1])


def main() -> None:
    parts = {part.__name__: part for part in (blunders, order, errors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default: all")
    parser.add_argument("--game", choices=GAMES)
    parser.add_argument("--matches", type=int, help="default: 100 for blunders, and else 40")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        for name in asked.parts or parts:
            matches = asked.matches or (100 if name == "blunders" else 40)
            for game in [asked.game] if asked.game else GAMES:
                told = parts[name](Path(scratch, game), game, matches, asked.seed)
                print(f"- {game}, {matches} matches: {told}.", flush=True)


if __name__ == "__main__":
    main()
