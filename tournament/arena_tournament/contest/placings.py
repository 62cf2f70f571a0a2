"""Where each team stands on a board, once the house bots take no place."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from math import inf

import numpy as np

from arena_tournament.model.plan import BoardPlan
from arena_tournament.model.version import BotVersion
from arena_tournament.reporting.leaderboard import RatedBoard, Standing
from arena_tournament.store.reader import Results


@dataclass(frozen=True)
class Placing:
    version: BotVersion
    #: Among the teams of its pool. Equals share a place. None while stages are being played.
    place: int | None
    elo: float
    error: float | None
    matches: int
    faults: int


def placings(plan: BoardPlan, board: RatedBoard, teams: Set[str]) -> dict[str, Placing]:
    """Places the rated bots that have one of these identities."""
    versions = {version.name: version for version in plan.entrants if version.identity in teams}
    rows = [row for row in board.ratings if row.bot in versions]
    return {
        versions[row.bot].identity: Placing(
            versions[row.bot],
            _place(board, row, rows),
            row.elo,
            row.error,
            row.matches,
            row.faults,
        )
        for row in rows
    }


def _place(board: RatedBoard, row: Standing, teams: Sequence[Standing]) -> int | None:
    if board.cup is None:
        return 1 + sum(other.pool == row.pool and other.place < row.place for other in teams)
    places = board.cup.places
    if row.bot not in places:
        return None
    return 1 + sum(places.get(other.bot, inf) < places[row.bot] for other in teams)


def scores_against(results: Results, plan: BoardPlan, opponent: str) -> dict[str, float]:
    """Gives by identity each entrant's share of the points against the one of this name.

    Those that never met it are left out.
    """
    outcomes, entrants = results.outcomes(plan), plan.entrants
    own = [version.name for version in entrants].index(opponent)
    rows, seats = np.nonzero(outcomes.bot == own)
    ranks, bots = outcomes.rank[rows].astype(int), outcomes.bot[rows].ravel()
    shares = (1 + np.sign(ranks[np.arange(len(rows)), seats][:, None] - ranks)) / 2
    points = np.bincount(bots, shares.ravel(), len(entrants))
    meetings = np.bincount(bots, minlength=len(entrants))
    return {
        version.identity: float(points[number] / meetings[number])
        for number, version in enumerate(entrants)
        if meetings[number] and number != own
    }
