"""Leagues for organisers' scripts: read one, run it, and read or rate its results.

Each function imports what it needs, so that importing the package stays quick.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from arena_tournament import _old_names
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.folder import default_folder

if TYPE_CHECKING:
    from arena_tournament.model.league import League
    from arena_tournament.model.match import StoredMatch
    from arena_tournament.reporting.leaderboard import Leaderboard

__all__ = [
    "ArenaError",
    "InputError",
    "rate_results",
    "read_leaderboard",
    "read_league",
    "read_matches",
    "run_league",
]

_old_names.install()


def read_league(path: str | Path) -> League:
    """Reads a league file. An `InputError` names each problem's line and key."""
    from arena_tournament.league import league_file

    return league_file.read_league(Path(path))


def run_league(
    league: League | str | Path,
    folder: str | Path | None = None,
    *,
    workers: int | None = None,
    ray_address: str | None = None,
    time_limit: float | None = None,
) -> Leaderboard:
    """Plays what the results folder lacks, as `tournament run` does, and returns the leaderboard.

    `time_limit` is in seconds; 0 is no limit. Call it on the main thread, outside any event loop.
    """
    from arena_tournament.cluster.placement import Placement
    from arena_tournament.contest.final import read_for_final
    from arena_tournament.run.league_run import play_league

    if isinstance(league, str | Path):
        folder = Path(folder or default_folder(Path(league)))
        league = read_for_final(Path(league), folder)
    elif league.contest:
        raise InputError("a contest's teams are in its results folder: give the league file's path")
    if any(entry.remote for entry in league.entries):
        raise InputError("a league with remote bots needs the port and tokens of `tournament run`")
    if workers is not None and workers < 1:
        raise InputError(f"workers must be 1 or more, not {workers}")
    if folder is None:
        if league.path is None:
            raise InputError("a league that has no file needs a folder for its results")
        folder = default_folder(league.path)
    play_league(league, Path(folder), Placement(workers, ray_address), time_limit)
    return read_leaderboard(folder)


def read_leaderboard(folder: str | Path, *, ladder: bool = False) -> Leaderboard:
    """Rates a results folder's matches, during its run or after; or those of its `ladder`."""
    from arena_tournament.reporting.leaderboard import build_leaderboard
    from arena_tournament.store.reader import Results

    with Results(Path(folder), untouched=True, ladder=ladder) as results:
        return build_leaderboard(results)


def read_matches(
    folder: str | Path, *, bot: str | None = None, outdated: bool = False
) -> Iterator[StoredMatch]:
    """Yields the matches of a results folder, as `tournament export` chooses and orders them."""
    from arena_tournament.reporting.export import chosen_matches
    from arena_tournament.store.reader import Results

    with Results(Path(folder)) as results:
        yield from chosen_matches(results, bot, outdated)


def rate_results(
    file: str | Path,
    *,
    prior: float = 1.0,
    anchor: tuple[str, float] | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Leaderboard:
    """Rates the players of any results file, as `tournament rate` does.

    `columns` gives headings by role, as `--columns` does.
    """
    from arena_tournament.reporting.leaderboard_file import rate_file

    return rate_file(Path(file), prior, anchor, encoding, columns)
