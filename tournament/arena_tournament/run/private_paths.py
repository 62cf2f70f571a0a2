"""The files and folders that a league's bots must not be given or see."""

from pathlib import Path

from arena_tournament.model.league import League


def private_paths(league: League, folder: Path) -> list[Path]:
    """What no bot may be given: the league file, its results and those of other leagues."""
    paths = [folder, *([folder.parent] if folder.parent.name == "results" else [])]
    return [path.resolve() for path in (*paths, *filter(None, [league.path]))]


def hidden_folders(league: League, folder: Path) -> tuple[Path, ...]:
    """What no sandboxed bot may see: those, the league's folder and every bot's."""
    folders = [path if path.is_dir() else path.parent for path in private_paths(league, folder)]
    folders += [entry.program.folder.resolve() for entry in league.entries if entry.program]
    return tuple(dict.fromkeys(folders))
