"""Measures the fit of a ladder of 300 teams with 10 settled versions each."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

from testbed.large_ladder import write_large_ladder

from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.reporting.ladder import LadderBoard, LadderReader
from arena_tournament.store.reader import Results


def _timed(reader: LadderReader, folder: Path) -> tuple[float, LadderBoard]:
    started = time.perf_counter()
    with Results(folder) as results:
        (board,) = reader.read(results)
    return time.perf_counter() - started, board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=300)
    parser.add_argument("--versions", type=int, default=10)
    parser.add_argument("--folder", type=Path, help="keep the made-up ladder here, or reuse it")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = asked.folder or Path(scratch)
        if not (folder / RESULTS_FILE).exists():
            write_large_ladder(folder, asked.teams, asked.versions)
        first, board = _timed(reader := LadderReader(), folder)
        refit = median(_timed(reader, folder)[0] for _ in range(3))
        size = (folder / RESULTS_FILE).stat().st_size
    versions, error = (
        sum(map(len, board.versions.values())),
        fmean(r.rating.error or 0 for r in board.rows),
    )
    print(
        "| Versions | Matches | Store | Mean ± | First reading | Refit |\n|--:|--:|--:|--:|--:|--:|"
    )
    counts = f"{versions:,} | {board.matches:,} | {size >> 20} MB | {error:.0f}"
    print(f"| {counts} | {first:.2f} s | {refit:.2f} s |")


if __name__ == "__main__":
    main()
