"""How one bot did on one board."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena_tournament.model.league import About
from arena_tournament.model.match import StoredMatch
from arena_tournament.model.plan import Withdrawal
from arena_tournament.reporting.leaderboard_words import remarks
from arena_tournament.store.history import History
from arena_tournament.web.bot_versions import ListedVersion, list_versions
from arena_tournament.web.match_list import Filter, ListedMatch, Rows, find_rows, list_rows
from arena_tournament.web.review import BoardReview, Review, for_others

_LATEST_LOSSES = 6
_LATEST_FAULTS = 5
#: Reading a fault's message scans the ids of all stored matches, so a huge league shows fewer.
_MOST_IDS_SCANNED = 2_000_000
#: Four bins to each power of ten, from a microsecond to a thousand seconds.
_TIME_EDGES = np.logspace(-6, 3, 37)


@dataclass(frozen=True)
class Against:
    """How often the bot finished ahead of, level with and behind one opponent."""

    opponent: str
    ahead: int
    level: int
    behind: int
    #: The ends of its score's 95% interval, from 0 to 1.
    lower: float
    upper: float

    @property
    def matches(self) -> int:
        return self.ahead + self.level + self.behind

    @property
    def score(self) -> float:
        return (self.ahead + self.level / 2) / self.matches


@dataclass(frozen=True)
class InSeat:
    seat: int
    wins: int
    draws: int
    losses: int

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass(frozen=True)
class MoveTimes:
    """A bot's times for a move, in seconds.

    A match is stored with its total, so all but `mean` are of matches' means.
    """

    mean: float
    median: float
    slowest: float
    #: `counts[n]` matches had a mean between `edges[n]` and `edges[n + 1]`.
    edges: list[float]
    counts: list[int]


@dataclass(frozen=True)
class LoggedFault:
    match: str
    seat: int
    kind: str
    move: int
    message: str
    log: str
    #: Empty for a fault that was stored without any.
    evidence: dict[str, float]


@dataclass(frozen=True)
class BotProfile:
    bot: str
    board: str
    withdrawn: Withdrawal | None
    opponents: list[Against]
    seats: list[InSeat]
    move_times: MoveTimes | None
    latest_losses: list[ListedMatch]
    fault_counts: dict[str, int]
    latest_faults: list[LoggedFault]
    versions: list[ListedVersion]
    about: About
    #: What a reader must know before trusting its figures.
    remarks: list[str]


def profile_of(review: Review, board: BoardReview, bot: str) -> BotProfile:
    outcomes = board.outcomes
    rows = find_rows(board, Filter(bot))
    seats = (outcomes.bot[rows] == board.number_of(bot)).argmax(axis=1)
    ranks, faults = outcomes.rank[rows, seats], outcomes.fault[rows, seats]
    stored = max(1, sum(len(other.outcomes) for other in review.boards))
    shown_faults = min(_LATEST_FAULTS, max(1, round(_MOST_IDS_SCANNED / stored)))
    with History(review.folder, untouched=True) as results:
        versions = list_versions(results, board, bot)
        latest_faults = [
            fault
            for place in np.flatnonzero(faults)[:shown_faults]
            for match in [results.match(f"{outcomes.match[rows[place]]:016x}")]
            for fault in _logged_faults(for_others(match))
            if fault.seat == seats[place] and match.current
        ]
    return BotProfile(
        bot,
        board.name,
        next((gone for gone in board.rated.withdrawn if gone.bot == bot), None),
        _by_opponent(board, bot, rows, ranks),
        _by_seat(board, rows, seats, ranks),
        _move_times(outcomes.seconds[rows, seats], outcomes.decisions[rows, seats]),
        list_rows(board, rows[ranks > 1][:_LATEST_LOSSES]),
        {kind.value: count for kind, count in outcomes.count_faults(rows, seats).items()},
        latest_faults,
        versions,
        board.rated.about.get(bot, About()),
        list(remarks(board.rated, bot)),
    )


def _logged_faults(match: StoredMatch) -> Iterator[LoggedFault]:
    for fault in match.record.faults:
        diagnosis = match.diagnoses.get(fault.seat)
        evidence = dict(diagnosis.evidence) if diagnosis else {}
        kind = fault.kind.value
        yield LoggedFault(
            match.id, fault.seat, kind, fault.move, fault.message, fault.log, evidence
        )


def _by_opponent(
    board: BoardReview, bot: str, rows: Rows, ranks: NDArray[np.uint8]
) -> list[Against]:
    outcomes = board.outcomes
    sides = 1 + np.sign(ranks[:, None].astype(np.int16) - outcomes.rank[rows])
    cells = np.bincount((3 * outcomes.bot[rows] + sides).ravel(), minlength=3 * len(outcomes.names))
    # A ladder's earlier versions come after the entrants, under the same names.
    entrants = [version.name for version in board.plan.entrants]
    counts = dict(zip(entrants, cells.reshape(-1, 3).tolist(), strict=False))
    names = list(board.standings)
    if bot not in names:
        return []
    [ends] = board.rated.cross_table.intervals([names.index(bot)], range(len(names))).tolist()
    return [
        Against(name, *counts[name], *interval)
        for name, interval in zip(names, ends, strict=True)
        if name != bot and any(counts[name])
    ]


def _by_seat(board: BoardReview, rows: Rows, seats: Rows, ranks: NDArray[np.uint8]) -> list[InSeat]:
    results = np.where(ranks > 1, 2, board.shared_first[rows])
    cells = np.bincount(3 * seats + results, minlength=3 * board.plan.conditions.players)
    by_seat = enumerate(cells.reshape(-1, 3).tolist())
    return [InSeat(seat, *counts) for seat, counts in by_seat if any(counts)]


def _move_times(seconds: NDArray[np.float32], decisions: NDArray[np.uint32]) -> MoveTimes | None:
    asked = decisions > 0
    if not asked.any():
        return None
    means = seconds[asked] / decisions[asked]
    counts, _ = np.histogram(means.clip(_TIME_EDGES[0], _TIME_EDGES[-1]), _TIME_EDGES)
    used = np.flatnonzero(counts)
    # Out to whole powers of ten, and one more on each side, to give the bars a scale.
    first, last = max(0, used[0] // 4 * 4 - 4), min(len(counts), used[-1] // 4 * 4 + 8)
    return MoveTimes(
        float(seconds.sum(dtype=np.float64) / decisions.sum()),
        float(np.median(means)),
        float(means.max()),
        _TIME_EDGES[first : last + 1].tolist(),
        counts[first:last].tolist(),
    )
