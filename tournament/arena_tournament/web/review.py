"""One consistent reading of a results folder, from which all pages are made."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena_games.registry import UnknownGameError, game_class
from arena_tournament.model.errors import InputError
from arena_tournament.model.match import StoredMatch
from arena_tournament.model.plan import BoardPlan
from arena_tournament.reporting.leaderboard import Leaderboard, RatedBoard, build_leaderboard
from arena_tournament.store.outcomes import Outcomes
from arena_tournament.store.reader import Results
from arena_tournament.web.errors import NotFoundError


@dataclass(frozen=True)
class BoardReview:
    plan: BoardPlan
    rated: RatedBoard
    outcomes: Outcomes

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
        names = [*(row.bot for row in rated.ratings), *rated.unrated]
        return list(dict.fromkeys(names + [gone.bot for gone in rated.withdrawn]))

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
            if not match.current and not results.complete:
                raise NotFoundError(
                    "this match no longer counts, and its deal may be played again: it is shown "
                    "once the league is complete"
                )
            return match


def game_title(game: str) -> str:
    try:
        return game_class(game).title
    except UnknownGameError:
        return game


def revision_of(results: Results, running: bool) -> str:
    return sha256(repr((results.revision, running)).encode()).hexdigest()[:16]


def read_review(folder: Path) -> Review:
    with Results(folder, untouched=True) as results:
        leaderboard = build_leaderboard(results)
        boards = tuple(
            BoardReview(plan, rated, results.outcomes(plan))
            for plan, rated in zip(results.plan.boards, leaderboard.boards, strict=True)
        )
        return Review(folder, revision_of(results, leaderboard.running), leaderboard, boards)
