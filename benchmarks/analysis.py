"""Prints how long `tournament analyse` takes for one bot's moves in a match, on 1 core and on all.

python -m benchmarks.analysis [--matches N]
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

from testbed.analysis import GAMES, analysed, store_matches

from arena_tournament.launch.linux import usable_cores


def _processor_time() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timed(folder: Path, cache: Path, workers: int) -> tuple[float, float]:
    """The seconds that the whole command takes, and the cores that it keeps busy."""
    os.environ["XDG_CACHE_HOME"] = str(cache)
    started, used = time.perf_counter(), _processor_time()
    analysed(folder, "--workers", str(workers))
    seconds = time.perf_counter() - started
    return seconds, (_processor_time() - used) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=40, help="of Hanamikoji; Pigs gets 10 times")
    count, cores = parser.parse_args().matches, usable_cores()
    print(f"| `greedy` in | Matches | A match, 1 core | {cores} cores | Cores busy | Cached |")
    print("|---|--:|--:|--:|--:|--:|")
    for game, matches in zip(GAMES, (count, 10 * count), strict=True):
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            folder = scratch / "results"
            store_matches(folder, game, "greedy", matches, against="greedy")
            alone, _ = timed(folder, scratch / "alone", 1)
            shared, busy = timed(folder, scratch / "shared", cores)
            cached, _ = timed(folder, scratch / "shared", cores)
        one, several, again = (f"{1000 * s / matches:.0f} ms" for s in (alone, shared, cached))
        print(f"| {game} | {matches} | {one} | {several} | {busy:.2f} | {again} |", flush=True)


if __name__ == "__main__":
    main()
