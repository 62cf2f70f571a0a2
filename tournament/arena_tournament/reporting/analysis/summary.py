"""Sums up a bot's judged moves."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from arena_tournament.ratings.student import t_95
from arena_tournament.reporting.analysis.moves import DIGITS, JudgedMove
from arena_tournament.reporting.analysis.pool import JudgedSeat


class Costs(NamedTuple):
    """The costs of some decisions."""

    decisions: int
    mean_cost: float
    #: Half the width of the mean's 95% interval. None for a single deal.
    error: float | None
    mistakes: int


class CostlyMove(NamedTuple):
    match: str
    seat: int
    judged: JudgedMove

    def as_json(self) -> dict[str, Any]:
        return {"match": self.match, "seat": self.seat, **self.judged.as_json()}


class Summary(NamedTuple):
    matches: int
    total: Costs
    #: The kind that cost the most in all comes first.
    by_kind: dict[str, Costs]
    #: In the order of play.
    by_phase: dict[str, Costs]
    worst: list[CostlyMove]


class _InDeal(NamedTuple):
    deal: str
    judged: JudgedMove


def summary_of(seats: Sequence[JudgedSeat], most_worst: int) -> Summary:
    moves = [_InDeal(seat.deal, judged) for seat in seats for judged in seat.moves]
    kinds = _grouped(moves, lambda judged: judged.kind, lambda own: -sum(m.cost for m in own))
    phases = _grouped(moves, lambda judged: judged.phase, lambda own: fmean(m.move for m in own))
    return Summary(len(seats), _costs(moves), kinds, phases, costliest(seats, most_worst))


def costliest(seats: Iterable[JudgedSeat], most: int) -> list[CostlyMove]:
    moves = (CostlyMove(s.match, s.seat, move) for s in seats for move in s.moves if move.cost)
    return heapq.nlargest(most, moves, key=lambda move: move.judged.cost)


def _grouped(
    moves: list[_InDeal],
    name_of: Callable[[JudgedMove], str],
    order: Callable[[list[JudgedMove]], float],
) -> dict[str, Costs]:
    groups = defaultdict(list)
    for move in moves:
        groups[name_of(move.judged)].append(move)
    names = sorted(groups, key=lambda name: order([move.judged for move in groups[name]]))
    return {name: _costs(groups[name]) for name in names}


def _costs(moves: list[_InDeal]) -> Costs:
    mean = fmean([move.judged.difference for move in moves] or [0])
    # The decisions of one deal are alike, so the error is taken between deals.
    excess: dict[str, float] = defaultdict(float)
    for deal, judged in moves:
        excess[deal] += judged.difference - mean
    error = None
    if (deals := len(excess)) > 1:
        spread = math.sqrt(sum(one**2 for one in excess.values()) * deals / (deals - 1))
        error = round(t_95(deals - 1) * spread / len(moves), DIGITS)
    mistakes = sum(move.judged.is_mistake for move in moves)
    return Costs(len(moves), round(max(0.0, mean), DIGITS), error, mistakes)
