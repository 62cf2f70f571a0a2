"""What systems, editors and tools leave in a bot's folder, which is no part of the bot."""

from pathlib import Path

from arena_tournament.launch.snapshot_files import REWRITTEN_BY_TOOLS
from arena_tournament.model.folder import PACKAGES_FOLDER, RESULTS_FILE

_CLUTTER = REWRITTEN_BY_TOOLS | {
    *("__MACOSX", "Icon\r", "Thumbs.db", "desktop.ini", ".hg", ".svn", ".idea", ".vscode"),
    *(".ipynb_checkpoints", ".venv", PACKAGES_FOLDER),
}
#: Files that mark their folder as a virtual environment, or as a league's results.
MARKS_OF_CLUTTER = ("pyvenv.cfg", RESULTS_FILE)
_MARKS_OF_A_BUILD = ("CMakeCache.txt", "CACHEDIR.TAG", "maven-status")


def is_clutter(name: str, parent: str = "") -> bool:
    # npm's .bin has only links, which a bot does not need as it plays.
    return name in _CLUTTER or name.startswith("._") or (parent, name) == ("node_modules", ".bin")


def is_left_by_a_build(folder: Path) -> bool:
    """Says whether a folder is one that npm, CMake, Cargo or Maven made for another machine."""
    return folder.name == "node_modules" or any((folder / m).exists() for m in _MARKS_OF_A_BUILD)
