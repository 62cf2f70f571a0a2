"""The leaderboard of a results file, ours or another tool's."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from arena_tournament.model.errors import InputError
from arena_tournament.ratings.elo import DEFAULT_PRIOR
from arena_tournament.reporting.leaderboard import Leaderboard, rate_board
from arena_tournament.reporting.results_file import UNNAMED_BOARD, read_results

_MOST_PRIOR = 1_000_000


def rate_file(
    path: Path,
    prior: float = DEFAULT_PRIOR,
    anchor: tuple[str, float] | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Leaderboard:
    if not 0 <= prior <= _MOST_PRIOR:
        raise InputError(f"the prior is a number of virtual draws, from 0 to {_MOST_PRIOR:,}")
    if anchor and not math.isfinite(anchor[1]):
        raise InputError("the anchor's rating must be a finite number")
    boards = read_results(path, encoding, columns)
    if anchor and not any(anchor[0] in board.players for board in boards):
        raise InputError(f"the anchor {anchor[0]!r} is not among the players")
    rated = []
    for board in boards:
        plain = rate_board(board.name, list(board.players), board.groups(), prior, anchor)
        standings = tuple(replace(row, faults=board.faults[row.bot]) for row in plain.ratings)
        rated.append(replace(plain, game=board.game, ratings=standings))
    return Leaderboard(UNNAMED_BOARD, complete=True, boards=tuple(rated))
