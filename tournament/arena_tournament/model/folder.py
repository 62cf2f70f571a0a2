"""Where a results folder is, and the name by which it is recognised."""

from pathlib import Path

RESULTS_FILE = "results.sqlite"


def default_folder(league_file: Path) -> Path:
    return Path("results", league_file.stem)
