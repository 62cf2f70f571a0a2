"""Where each team stands on a board, once the house bots take no place."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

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
    #: None for a bot that has a place in the stages, and no match that is rated.
    elo: float | None = None
    error: float | None = None
    matches: int = 0
    faults: int = 0


def placings(plan: BoardPlan, board: RatedBoard, teams: Set[str]) -> dict[str, Placing]:
    """Places the bots that have one of these identities, and a rating or a place in the stages."""
    versions = {version.name: version for version in plan.entrants if version.identity in teams}
    rows = [row for row in board.ratings if row.bot in versions]
    places = _places(board, rows, versions.keys())
    found = {bot: Placing(versions[bot], place) for bot, place in places.items()}
    for row in rows:
        version, place = versions[row.bot], places.get(row.bot)
        found[row.bot] = Placing(version, place, row.elo, row.error, row.matches, row.faults)
    return {placing.version.identity: placing for placing in found.values()}


def _places(board: RatedBoard, rows: Sequence[Standing], teams: Set[str]) -> dict[str, int]:
    if board.cup is None:
        return {
            row.bot: 1 + sum(other.pool == row.pool and other.place < row.place for other in rows)
            for row in rows
        }
    places = {bot: place for bot, place in board.cup.places.items() if bot in teams}
    return {bot: 1 + sum(other < own for other in places.values()) for bot, own in places.items()}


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
