"""Measures the time and peak memory of `tournament rate` on large PGN files.

python -m benchmarks.pgn [--games N] [--players N ...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

_MOST_MEGABYTES = 500
_MOVES = " ".join(f"{move}. Nf3 {{ [%clk 0:02:58] }} {move}... Nf6" for move in range(1, 21))
_GAME = """[Event "Rated Blitz game"]
[Site "https://example.org/{number:08}"]
[Date "2024.01.01"]
[Round "-"]
[White "player_{white}"]
[Black "player_{black}"]
[Result "{result}"]
[WhiteElo "1500"]
[BlackElo "1500"]
[ECO "A05"]
[TimeControl "180+0"]
[Termination "Normal"]

{moves} {result}

"""


def write_games(path: Path, games: int, players: int) -> None:
    """As on a chess site, a few play most of the games, and opponents are of like strength."""
    rng = np.random.default_rng(0)
    elo, zeal = rng.normal(0, 300, players), rng.lognormal(sigma=1.3, size=players)
    seated = rng.choice(players, 2 * games, p=zeal / zeal.sum())
    by_strength = seated[np.argsort(elo[seated] + rng.normal(0, 100, len(seated)))]
    pairs = rng.permutation(by_strength.reshape(games, 2))
    lead = elo[pairs[:, 0]] - elo[pairs[:, 1]] + rng.logistic(0, 400 / np.log(10), games)
    outcomes = np.where(rng.random(games) < 0.001, 3, np.digitize(lead, (-20, 20)))
    with path.open("w") as file:
        for number, ((white, black), outcome) in enumerate(zip(pairs, outcomes, strict=True)):
            result = ("0-1", "1/2-1/2", "1-0", "*")[outcome]
            file.write(
                _GAME.format(number=number, white=white, black=black, result=result, moves=_MOVES)
            )


def measure_rating(path: Path, output: Path) -> tuple[float, float]:
    """Returns the seconds and the peak megabytes."""
    command = [str(Path(sys.executable).with_name("tournament")), "rate", str(path), "--format=csv"]
    start = time.perf_counter()
    with output.open("w") as out, subprocess.Popen(command, stdout=out) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("`tournament rate` failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, peak_bytes / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, nargs="+", default=[300, 3000, 100_000])
    arguments = parser.parse_args()
    print("| Games | File | Players rated | Time | Peak memory |\n|--:|--:|--:|--:|--:|")
    most = 0.0
    for players in arguments.players:
        with tempfile.TemporaryDirectory() as folder:
            games, ratings = Path(folder, "games.pgn"), Path(folder, "ratings.csv")
            # In a process of its own: a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as writer:
                writer.submit(write_games, games, arguments.games, players).result()
            seconds, megabytes = measure_rating(games, ratings)
            rated = ratings.read_text().count("\n") - 1
            print(
                f"| {arguments.games:,} | {games.stat().st_size / 1e6:,.0f} MB | {rated:,} "
                f"| {seconds:.0f} s | {megabytes:.0f} MB |",
                flush=True,
            )
            most = max(most, megabytes)
    if most >= _MOST_MEGABYTES:
        raise SystemExit(f"`tournament rate` took {_MOST_MEGABYTES} MB or more")


if __name__ == "__main__":
    main()
