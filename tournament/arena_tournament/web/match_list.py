"""Finds a board's matches by who played and how they ended."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena_games.record import FaultKind
from arena_tournament.model.errors import InputError
from arena_tournament.store.outcomes import Outcomes
from arena_tournament.web.review import BoardReview

PAGE_SIZE = 50
RESULTS = ("win", "draw", "loss")
#: Results against one opponent, and how the two ranks then compare.
SIDES = {"ahead": np.less, "level": np.equal, "behind": np.greater}
FAULTS = ("any", "none", *(kind.value for kind in FaultKind))

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Filter:
    """The matches that are asked for.

    `result`, `fault` and `seat` are the bot's, or without a bot anyone's. A result among `SIDES`
    is against the opponent, or without one against any other seat.
    """

    bot: str | None = None
    opponent: str | None = None
    result: str | None = None
    fault: str | None = None
    seat: int | None = None

    def __post_init__(self) -> None:
        results = (*RESULTS, *SIDES)
        for key, value, known in (("result", self.result, results), ("fault", self.fault, FAULTS)):
            if value not in (None, *known):
                raise InputError(f"{key} must be one of {', '.join(known)}, not {value!r}")


@dataclass(frozen=True)
class ListedSeat:
    bot: str
    rank: int
    score: int | None
    fault: str | None
    result: str


@dataclass(frozen=True)
class ListedMatch:
    match: str
    deal: str
    seats: list[ListedSeat]
    #: The ids of the deal's other matches.
    rotations: list[str]
    #: When it was stored, in ISO 8601. None if that is not known.
    ended: str | None


@dataclass(frozen=True)
class MatchPage:
    total: int
    page: int
    pages: int
    matches: list[ListedMatch]


def find_rows(board: BoardReview, wanted: Filter) -> Rows:
    """Finds the wanted matches' places in the board's outcomes, the latest first."""
    outcomes = board.outcomes
    bot, opponent = (
        None if name is None else board.number_of(name) for name in (wanted.bot, wanted.opponent)
    )
    seats = range(board.plan.conditions.players)
    if wanted.seat not in (None, *seats):
        raise InputError(f"{board.title} has seats 0 to {seats[-1]}, not {wanted.seat}")
    found, met, faulty = np.zeros((3, len(outcomes)), np.bool_)
    # Seat by seat, since numpy is slow to reduce along so short an axis.
    for seat, (bots, ranks) in enumerate(zip(outcomes.bot.T, outcomes.rank.T, strict=True)):
        fits = np.ones_like(found) if bot is None else bots == bot
        met |= True if opponent is None else (bots == opponent) & (opponent != bot)
        if wanted.fault in ("any", "none"):
            faulty |= fits & outcomes.faulted(seat)
        elif wanted.fault:
            faulty |= fits & outcomes.faulted(seat, FaultKind(wanted.fault))
        if wanted.seat not in (None, seat):
            continue
        if wanted.result in SIDES:
            fits &= _is_on_side(outcomes, seat, wanted.result, opponent)
        elif wanted.result == "loss":
            fits &= ranks > 1
        elif wanted.result:
            fits &= (ranks == 1) & (board.shared_first == (wanted.result == "draw"))
        found |= fits
    if wanted.fault:
        found &= ~faulty if wanted.fault == "none" else faulty
    return np.flatnonzero(found & met)[::-1]


def _is_on_side(
    outcomes: Outcomes, seat: int, side: str, opponent: int | None
) -> NDArray[np.bool_]:
    found = np.zeros(len(outcomes), np.bool_)
    for other, (bots, ranks) in enumerate(zip(outcomes.bot.T, outcomes.rank.T, strict=True)):
        if other != seat:
            on_side = SIDES[side](outcomes.rank[:, seat], ranks)
            found |= on_side if opponent is None else on_side & (bots == opponent)
    return found


def find_page(board: BoardReview, wanted: Filter, page: int = 1) -> MatchPage:
    """Lists one page of the wanted matches. A page beyond the last is the last."""
    rows = find_rows(board, wanted)
    pages = max(1, -(-len(rows) // PAGE_SIZE))
    page = min(page, pages)
    shown = rows[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    return MatchPage(len(rows), page, pages, list_rows(board, shown))


def rows_of_deal(board: BoardReview, row: int) -> list[int]:
    """The match and its other rotations, which a block stores side by side."""
    deals, players = board.outcomes.deal, board.plan.conditions.players
    nearby = range(max(0, row - players + 1), min(len(deals), row + players))
    return [other for other in nearby if deals[other] == deals[row]]


def list_rows(board: BoardReview, rows: Iterable[int]) -> list[ListedMatch]:
    outcomes = board.outcomes
    return [
        ListedMatch(
            f"{outcomes.match[row]:016x}",
            f"{outcomes.deal[row]:016x}",
            _seats(board, row),
            [f"{outcomes.match[other]:016x}" for other in rows_of_deal(board, row) if other != row],
            board.played_at(row),
        )
        for row in rows
    ]


def _seats(board: BoardReview, row: int) -> list[ListedSeat]:
    outcomes = board.outcomes
    seated = zip(outcomes.bot[row].tolist(), outcomes.rank[row].tolist(), strict=True)
    return [
        ListedSeat(
            outcomes.names[bot],
            rank,
            outcomes.score_at(row, seat),
            outcomes.fault_at(row, seat),
            "loss" if rank > 1 else "draw" if board.shared_first[row] else "win",
        )
        for seat, (bot, rank) in enumerate(seated)
    ]
