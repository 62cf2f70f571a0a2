"""One consistent reading of a results folder, from which all pages are made."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena_games.registry import UnknownGameError, game_class
from arena_tournament.hosting.bots import REMOTE_VERSION
from arena_tournament.model.errors import InputError
from arena_tournament.model.ladder import CHALLENGE, LADDER
from arena_tournament.model.match import StoredMatch
from arena_tournament.model.plan import BoardPlan
from arena_tournament.reporting.leaderboard import (
    Leaderboard,
    RatedBoard,
    Standing,
    build_leaderboard,
)
from arena_tournament.store.history import BlockTime, History
from arena_tournament.store.outcomes import Outcomes
from arena_tournament.store.reader import Results
from arena_tournament.text.paths import without_paths
from arena_tournament.web.cups.shown import ShownCup
from arena_tournament.web.errors import NotFoundError
from arena_tournament.web.time_left import seconds_left


@dataclass(frozen=True)
class BoardReview:
    plan: BoardPlan
    rated: RatedBoard
    outcomes: Outcomes
    #: In the order of the outcomes.
    blocks: list[BlockTime]

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def title(self) -> str:
        """The game's title, unless the organiser named the board."""
        return game_title(self.name) if self.name == self.plan.conditions.game else self.name

    @cached_property
    def bots(self) -> list[str]:
        """The names of the bots that play, best first, and then of those withdrawn."""
        rated = self.rated
        names = [*(row.bot for row in rated.ratings), *rated.without_match]
        return list(dict.fromkeys(names + [gone.bot for gone in rated.withdrawn]))

    @cached_property
    def cup(self) -> ShownCup | None:
        return ShownCup(self.rated.cup) if self.rated.cup else None

    @cached_property
    def standings(self) -> dict[str, Standing]:
        return {row.bot: row for row in self.rated.ratings}

    @cached_property
    def sharing(self) -> set[str]:
        """The bots that share their place with another."""
        sizes = Counter((row.pool, row.shared_place) for row in self.rated.ratings)
        return {row.bot for row in self.rated.ratings if sizes[row.pool, row.shared_place] > 1}

    @property
    def first_played(self) -> str | None:
        """When the first match that counts was stored, if that is known."""
        return self.blocks[0].ended if self.blocks else None

    @property
    def last_played(self) -> str | None:
        return self.blocks[-1].ended if self.blocks else None

    def played_at(self, row: int) -> str | None:
        return self.blocks[bisect_right(self._block_ends, row)].ended

    @cached_property
    def _block_ends(self) -> list[int]:
        return list(accumulate(block.matches for block in self.blocks))

    def can_be_played(self, bot: str) -> bool:
        """Says whether the bot is on the board, and is one that this machine can start."""
        return any(one.name == bot and one.version != REMOTE_VERSION for one in self.plan.entrants)

    def number_of(self, bot: str) -> int:
        """The bot's number in the outcomes. A withdrawn bot's is in none of them."""
        if bot not in self.bots:
            raise NotFoundError(f"{self.title} has no bot named {bot!r}")
        return self.outcomes.names.index(bot) if bot in self.outcomes.names else -1

    @cached_property
    def shared_first(self) -> NDArray[np.bool_]:
        """For each match, whether several seats came first."""
        firsts = np.zeros(len(self.outcomes), np.uint8)
        for ranks in self.outcomes.rank.T:
            firsts += ranks == 1
        return firsts > 1


@dataclass(frozen=True)
class Review:
    folder: Path
    #: Changes whenever a page would.
    revision: str
    leaderboard: Leaderboard
    boards: tuple[BoardReview, ...]
    #: As `History` gives it.
    origin: str
    #: Until all is played, at the pace of the latest matches. None if that is not known.
    seconds_to_play: float | None

    @property
    def seconds_left(self) -> float | None:
        return self.seconds_to_play if self.leaderboard.running else None

    @property
    def matches(self) -> int:
        return sum(board.rated.matches for board in self.boards)

    @property
    def planned_matches(self) -> int:
        return sum(board.plan.planned_matches for board in self.boards)

    @property
    def first_played(self) -> str | None:
        return min(filter(None, (board.first_played for board in self.boards)), default=None)

    @property
    def last_played(self) -> str | None:
        return max(filter(None, (board.last_played for board in self.boards)), default=None)

    @property
    def state(self) -> str:
        if self.leaderboard.running:
            return "running"
        return "complete" if self.leaderboard.complete else "unfinished"

    def board(self, name: str | None = None, bot: str | None = None) -> BoardReview:
        """The board of that name, or else the first that has the bot."""
        for board in self.boards:
            if board.name == name or (name is None and (bot is None or bot in board.bots)):
                return board
        if name is not None:
            raise NotFoundError(f"the league has no board named {name!r}")
        raise NotFoundError(f"the league has no {'board yet' if bot is None else f'bot {bot!r}'}")

    def boards_of(self, bot: str) -> list[BoardReview]:
        return [board for board in self.boards if bot in board.bots]

    def match(self, match_id: str) -> StoredMatch:
        with Results(self.folder, untouched=True) as results:
            try:
                match = results.match(match_id)
            except InputError as error:
                raise NotFoundError(f"no single match has the id {match_id!r}") from error
            # With a seed, a bot's new version is dealt the very cards that its old one had.
            may_recur = not match.current and match.round.series not in (LADDER, CHALLENGE)
            if may_recur and not results.complete:
                raise NotFoundError(
                    "this match no longer counts, and its deal may be played again: it is shown "
                    "once the league is complete"
                )
            return for_others(match)


def for_others(match: StoredMatch) -> StoredMatch:
    """Returns the match without the paths of the organiser's machine."""
    faults = tuple(
        fault._replace(message=without_paths(fault.message), log=without_paths(fault.log))
        for fault in match.record.faults
    )
    return match._replace(record=match.record._replace(faults=faults))


def game_title(game: str) -> str:
    try:
        return game_class(game).title
    except (UnknownGameError, ImportError, AttributeError):
        return game


def revision_of(results: History, running: bool) -> str:
    return sha256(repr((results.origin, results.revision, running)).encode()).hexdigest()[:16]


def read_review(folder: Path) -> Review:
    with History(folder, untouched=True) as results:
        leaderboard = build_leaderboard(results).for_others()
        boards = tuple(
            BoardReview(plan, rated, results.outcomes(plan), results.block_times(plan))
            for plan, rated in zip(results.plan.boards, leaderboard.boards, strict=True)
        )
        # A ladder plans nothing ahead.
        planned = [board for board in boards if not board.plan.ladder]
        unplayed = sum(board.plan.planned_matches - board.rated.matches for board in planned)
        to_play = seconds_left(results.latest_arrivals(), unplayed)
        revision, origin = revision_of(results, leaderboard.running), results.origin
    for board in leaderboard.boards:
        # The first call measures all the intervals, and no page should wait for that.
        board.cross_table.intervals([], [])
    return Review(folder, revision, leaderboard, boards, origin, to_play)
