"""The leaderboard as data, for the terminal and the web alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from arena_tournament.model.cup import Cup
from arena_tournament.model.league import About
from arena_tournament.model.plan import BoardPlan, Withdrawal
from arena_tournament.ratings.elo import DEFAULT_PRIOR, Ratings, rate_matches
from arena_tournament.ratings.head_to_head import ScoreIntervals, score_intervals
from arena_tournament.ratings.links import Bound
from arena_tournament.ratings.matches import Floats, Integers, Matches
from arena_tournament.reporting.cups.reading import read_cup
from arena_tournament.reporting.ladder import LadderBoard, ladder_board
from arena_tournament.reporting.ladder_fit import fit_ladder
from arena_tournament.store.ladder_deals import LadderDeals
from arena_tournament.store.reader import Results
from arena_tournament.text.paths import without_paths

#: Below this likelihood, the 95% interval of two bots' gap holds 0.
_SURE = 0.975
#: The likelihood understates a near sweep: 12 wins of 12 give it 96%. So from this likelihood on,
#: two bots are also told apart by such a score between them, if its interval leaves out a half.
_NEARLY_SURE, _NEAR_SWEEP = 0.85, 6 / 7


@dataclass(frozen=True)
class Standing:
    """One bot's row."""

    bot: str
    #: From 1, within its pool. Bots with equal ratings share a place.
    place: int
    elo: float
    #: The wider side of the 95% interval. None after a single deal, and 0 for the anchor.
    error: float | None
    #: "lower": it won everything, so its interval has no upper end. "upper": it lost everything.
    bound: Bound | None
    #: From 0. Ratings of different pools cannot be compared.
    pool: int
    matches: int
    #: Sole first places.
    wins: int
    #: The likelihood, 0 to 1. None for the last of a pool, and after a single deal.
    stronger_than_next: float | None
    faults: int = 0
    #: The mean. None if it is not known.
    seconds_a_move: float | None = None
    #: What the league gave this bot beyond the others.
    grants: dict[str, Any] = field(default_factory=dict)
    #: The ends of the 95% interval. Each is None where the results set no limit.
    lower: float | None = None
    upper: float | None = None
    #: Whether the results do not tell it from the next of its pool.
    too_close_to_call: bool = False
    #: The place of the best bot from which, as from all between them, the results do not tell it.
    shared_place: int = 0

    @property
    def win_share(self) -> float:
        return self.wins / self.matches


@dataclass(frozen=True, eq=False)
class CrossTable:
    """Each bot's points against each other, in the order of the board's ratings."""

    #: How often the row's bot finished ahead of the column's, a tie counting half.
    points: Floats
    #: The matches, and each row's number in them.
    _groups: Sequence[Matches] = field(default=(), repr=False)
    _numbers: Integers | None = field(default=None, repr=False)

    def meetings(self, row: int, column: int) -> int:
        return round(float(self.points[row, column] + self.points[column, row]))

    def score(self, row: int, column: int) -> float | None:
        """The row's share of the points, 0 to 1. None if the two never met."""
        meetings = self.meetings(row, column)
        return float(self.points[row, column]) / meetings if meetings else None

    def intervals(self, rows: Sequence[int], columns: Sequence[int]) -> Floats:
        """The two ends of each score's 95% interval, by row and column. NaN if they never met."""
        numbers = np.arange(len(self.points)) if self._numbers is None else self._numbers
        return self._intervals.between(numbers[list(rows)], numbers[list(columns)])

    @cached_property
    def _intervals(self) -> ScoreIntervals:
        # Only on demand: the table of a large field is seldom shown.
        bots = 1 + max((int(group.bot.max(initial=0)) for group in self._groups), default=0)
        return score_intervals(bots, self._groups)


@dataclass(frozen=True)
class RatedBoard:
    name: str
    #: None for results from a file that does not name it.
    game: str | None
    matches: int
    #: Pool by pool, and best first within each.
    ratings: tuple[Standing, ...]
    cross_table: CrossTable
    #: Bots that have not finished a match yet.
    unrated: tuple[str, ...] = ()
    #: The bot that is held at a rating. None also while that bot has no match.
    anchor: tuple[str, float] | None = None
    #: None if the matches differ in it.
    players: int | None = None
    #: None for results from a file.
    planned_matches: int | None = None
    #: By seat, its sole first places. Empty for results from a file.
    seat_wins: tuple[int, ...] = ()
    withdrawn: tuple[Withdrawal, ...] = ()
    unsandboxed_matches: int = 0
    #: Whether nothing is left to play.
    complete: bool = True
    #: These six are as the board's plan has them.
    failed_builds: tuple[str, ...] = ()
    untried: tuple[str, ...] = ()
    why_unplayed: str | None = None
    walkover: str | None = None
    about: dict[str, About] = field(default_factory=dict)
    partial: bool = False
    #: The stages, if it has any. `cup.places` and `cup.champion` then say who won, not `ratings`.
    cup: Cup | None = None
    #: For a contest's ladder, whose `ratings` are those of the current versions.
    ladder: LadderBoard | None = None

    @property
    def pools(self) -> list[list[Standing]]:
        pools: dict[int, list[Standing]] = {}
        for standing in self.ratings:
            pools.setdefault(standing.pool, []).append(standing)
        return list(pools.values())

    @property
    def without_match(self) -> list[str]:
        """The unrated bots, and the new ones that are still on trial."""
        rated = {standing.bot for standing in self.ratings}
        return [bot for bot in dict.fromkeys(self.unrated + self.untried) if bot not in rated]

    @property
    def podium(self) -> list[list[Standing]]:
        """The bots of the first three places, with those that share one together.

        It is empty if the pools never met, where only one bot's matches are known, and in a cup.
        """
        places: dict[int, list[Standing]] = {}
        is_by_rating = len(self.pools) == 1 and not self.partial and not self.cup
        for standing in self.ratings if is_by_rating else ():
            if standing.shared_place <= 3:
                places.setdefault(standing.shared_place, []).append(standing)
        return list(places.values())

    @property
    def leaders(self) -> list[str]:
        """The bot in first place, or those that share it."""
        if self.cup and self.cup.champion:
            return [self.cup.champion]
        if self.walkover:
            return [self.walkover]
        return [standing.bot for place in self.podium[:1] for standing in place]

    @property
    def seat_win_shares(self) -> tuple[float, ...]:
        """Each seat's share of all matches. What is missing to 1 is the tied first places."""
        return tuple(wins / self.matches for wins in self.seat_wins) if self.matches else ()


@dataclass(frozen=True)
class Leaderboard:
    name: str
    complete: bool
    boards: tuple[RatedBoard, ...]
    #: Whether a run was adding to the results when they were read.
    running: bool = False

    @property
    def unsandboxed_matches(self) -> int:
        return sum(board.unsandboxed_matches for board in self.boards)

    def for_others(self) -> "Leaderboard":
        """Returns it without the paths of the organiser's machine."""
        boards = (
            replace(board, withdrawn=tuple(map(_without_paths, board.withdrawn)))
            for board in self.boards
        )
        return replace(self, boards=tuple(boards))


def _without_paths(gone: Withdrawal) -> Withdrawal:
    return replace(gone, reason=without_paths(gone.reason), log=without_paths(gone.log))


def build_leaderboard(results: Results) -> Leaderboard:
    boards = tuple(_stored_board(results, board) for board in results.plan.boards)
    return Leaderboard(results.plan.name, results.complete, boards, results.running)


def rate_board(
    name: str,
    bots: Sequence[str],
    groups: Sequence[Matches],
    prior: float = DEFAULT_PRIOR,
    anchor: tuple[str, float] | None = None,
    ratings: Ratings | None = None,
) -> RatedBoard:
    """Rates a board, unless `ratings` are given, with all that finishing places alone can tell."""
    ratings = ratings or rate_matches(bots, groups, prior, anchor)
    matches = sum((_by_bot(len(bots), g.bot) for g in groups), np.zeros(len(bots)))
    wins = sum((_by_bot(len(bots), g.bot, g.sole_winners()) for g in groups), np.zeros(len(bots)))
    standings: list[Standing] = []
    pool_start = 0
    for row, (bot, elo, error, bound, pool) in enumerate(ratings.ranked):
        if row and standings[-1].pool != pool:
            pool_start = row
        tied = row > pool_start and standings[-1].elo - elo < 1e-6
        place = standings[-1].place if tied else row - pool_start + 1
        below = [rating.bot for rating in ratings.ranked[row + 1 : row + 2] if rating.pool == pool]
        likelihood = ratings.gap(bot, below[0]).likelihood if below else None
        counts = int(matches[bot]), int(wins[bot])
        standing = Standing(bots[bot], place, elo, error, bound, pool, *counts, likelihood)
        lower, upper = ratings.interval(bot)
        standings.append(replace(standing, lower=lower, upper=upper))
    order = np.array([rating.bot for rating in ratings.ranked], np.intp)
    # A field of thousands has no cross table.
    points = ratings.points[np.ix_(order, order)] if ratings.points.size else ratings.points
    cross_table = CrossTable(points, groups, order)
    return RatedBoard(
        name,
        game=None,
        matches=sum(len(group.deal) for group in groups),
        ratings=tuple(_with_close_calls(standings, ratings, cross_table)),
        cross_table=cross_table,
        unrated=tuple(bot for bot, played in zip(bots, matches, strict=True) if not played),
        anchor=anchor if anchor and any(row.bot == anchor[0] for row in standings) else None,
        players=groups[0].bot.shape[1] if len(groups) == 1 else None,
    )


def _with_close_calls(
    standings: Sequence[Standing], ratings: Ratings, cross_table: CrossTable
) -> Iterator[Standing]:
    """Marks the bots that the results do not tell apart.

    A place is shared with the best of a group and not from neighbour to neighbour, or a large
    field would be one tie from top to bottom.
    """

    def is_close(upper: int, lower: int) -> bool:
        if lower == len(standings) or standings[upper].pool != standings[lower].pool:
            return False
        sure = ratings.gap(ratings.ranked[upper].bot, ratings.ranked[lower].bot).likelihood or 0
        return sure < _SURE and not (sure >= _NEARLY_SURE and nearly_swept(upper, lower))

    def nearly_swept(upper: int, lower: int) -> bool:
        if not cross_table.points.size or (cross_table.score(upper, lower) or 0) < _NEAR_SWEEP:
            return False
        return bool(cross_table.intervals([upper], [lower])[0, 0, 0] > 0.5)

    best = 0
    for row, standing in enumerate(standings):
        # Bots with equal ratings stay together, even if the best is surely ahead of just one.
        is_level = standing.place > 1 and standing.place == standings[row - 1].place
        if row and not is_level and not is_close(best, row):
            best = row
        place = standings[best].place
        yield replace(standing, too_close_to_call=is_close(row, row + 1), shared_place=place)


def _stored_board(results: Results, plan: BoardPlan) -> RatedBoard:
    outcomes = results.outcomes(plan)
    matches = Matches(outcomes.bot, outcomes.rank, outcomes.deal)
    ratings = ladder = None
    if plan.ladder:
        fit = fit_ladder(results, plan, deals := LadderDeals(plan.conditions))
        ratings, ladder = fit.current_ratings, ladder_board(plan, deals, fit)
    board = rate_board(plan.name, outcomes.names, [matches], anchor=plan.anchor, ratings=ratings)
    faults, decisions, seconds = (
        _by_bot(len(outcomes.names), outcomes.bot, column).tolist()
        for column in (outcomes.fault > 0, outcomes.decisions, outcomes.seconds)
    )
    number_of = {version.name: number for number, version in enumerate(plan.entrants)}
    standings = tuple(
        replace(
            standing,
            faults=int(faults[bot]),
            seconds_a_move=seconds[bot] / decisions[bot] if decisions[bot] else None,
            grants=plan.entrants[bot].grants,
        )
        for standing in board.ratings
        for bot in [number_of[standing.bot]]
    )
    rated = {standing.bot for standing in standings}
    return replace(
        board,
        game=plan.conditions.game,
        ratings=standings,
        unrated=tuple(name for name in number_of if name not in rated),
        planned_matches=plan.planned_matches,
        seat_wins=tuple(matches.sole_winners().sum(axis=0).tolist()),
        withdrawn=plan.withdrawn,
        unsandboxed_matches=results.progress[plan.name].unsandboxed,
        complete=plan.is_complete(board.matches),
        failed_builds=plan.failed_builds,
        untried=plan.untried,
        why_unplayed=plan.why_unplayed,
        walkover=plan.walkover,
        about=plan.about,
        partial=plan.partial,
        cup=read_cup(results, plan),
        ladder=ladder,
    )


def _by_bot(bots: int, bot: Integers, values: Any = None) -> Floats:
    """Adds up a value of each seat, or counts the seats. A column at a time, to save memory."""
    totals = np.zeros(bots)
    for seat in range(bot.shape[1]):
        totals += np.bincount(bot[:, seat], None if values is None else values[:, seat], bots)
    return totals
