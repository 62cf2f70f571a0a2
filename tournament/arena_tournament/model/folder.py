"""Where a results folder is, and the names by which our own folders are recognised."""

from pathlib import Path

RESULTS_FILE = "results.sqlite"
#: Where a bot's folder has what its requirements.txt installs.
PACKAGES_FOLDER = ".arena-packages"


def default_folder(league_file: Path) -> Path:
    return Path("results", league_file.stem)
