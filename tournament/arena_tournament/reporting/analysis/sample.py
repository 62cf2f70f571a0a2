"""Which of a bot's matches are analysed, and the costliest moves that its page lists from them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_tournament.model.errors import ArenaError
from arena_tournament.model.plan import BoardPlan
from arena_tournament.reporting.analysis import cache
from arena_tournament.reporting.analysis.moves import JudgedMove
from arena_tournament.reporting.analysis.pool import JudgedSeat
from arena_tournament.reporting.analysis.summary import CostlyMove, costliest
from arena_tournament.store.outcomes import Outcomes

LISTED_MOVES = 5


class Listing(NamedTuple):
    """A bot's costliest moves in so many matches."""

    matches: int
    moves: list[CostlyMove]
    #: Whether those are the matches that would be chosen now.
    current: bool = True


class SavedListing(NamedTuple):
    matches: int
    #: Follows from the judge, and all the matches' stamps.
    source: str
    #: Each with the stamp of its match.
    moves: list[tuple[int, CostlyMove]]


class BotMatches:
    """A bot's matches on a board, by ascending id. `origin` is as `History` gives it.

    Ids are random, so the first few are a fair sample of its opponents and results. They also stay
    much the same as a league goes on, which spares analysing others.
    """

    def __init__(self, board: BoardPlan, outcomes: Outcomes, bot: str, origin: str) -> None:
        self._board, self._outcomes = board, outcomes
        self._number = number = outcomes.names.index(bot) if bot in outcomes.names else -1
        self._rows = np.flatnonzero(outcomes.bot.ravel() == number) // board.conditions.players
        # Without the judge, which is slow to load: a page that has no listing does not need it.
        self.key = cache.plain_key(origin, board.conditions.identity, bot)

    def __len__(self) -> int:
        return len(self._rows)

    def first(self, count: int) -> list[tuple[str, int]]:
        """Lists the id of each match, and the bot's seat in it."""
        rows = self._first_rows(count)
        ids, seats = (
            self._outcomes.match[rows],
            (self._outcomes.bot[rows] == self._number).argmax(1),
        )
        return [(f"{one:016x}", seat) for one, seat in zip(ids, seats.tolist(), strict=True)]

    def save_listing(self, judged: list[JudgedSeat]) -> SavedListing:
        """Keeps the costliest moves, given the first matches, for the bot's page."""
        stamps = dict(zip((seat.match for seat in judged), self._stamps(len(judged)), strict=True))
        moves = [(stamps[move.match], move) for move in costliest(judged, LISTED_MOVES)]
        saved = SavedListing(len(judged), self._source(stamps.values()), moves)
        cache.save(self.key, saved)
        return saved

    def saved_listing(self) -> SavedListing | None:
        with suppress(TypeError, ValueError):
            matches, source, moves = cache.load(self.key)
            moves = [(s, CostlyMove(match, n, JudgedMove(*move))) for s, (match, n, move) in moves]
            return SavedListing(matches, source, moves)
        return None

    def listing(self, saved: SavedListing) -> Listing:
        """Leaves out the matches that no longer count: with a seed, their deals come again."""
        stamps = set(self._stamps(saved.matches))
        moves = [move for stamp, move in saved.moves if stamp in stamps]
        return Listing(saved.matches, moves, self._source(stamps) == saved.source)

    def _source(self, stamps: Iterable[int]) -> str:
        with suppress(ArenaError):
            return cache.key_of(self._board.conditions, sum(stamps))
        return "no judge"

    def _first_rows(self, count: int) -> NDArray[np.intp]:
        rows, ids = self._rows, self._outcomes.match
        if count < len(rows):
            rows = rows[np.argpartition(ids[rows], count)[:count]]
        return rows[np.argsort(ids[rows])]

    def _stamps(self, count: int) -> list[int]:
        """Numbers that tell the first matches from those of other versions with the same ids."""
        rows = self._first_rows(count)
        if self._board.ladder:
            # Its ids never come again, and its outcomes also number versions that are no entrants.
            return [int(match) for match in self._outcomes.match[rows]]
        digests = b"".join(
            blake2b(repr(asdict(version)).encode(), digest_size=8).digest()
            for version in self._board.entrants
        )
        tables = np.frombuffer(digests, np.uint64)[self._outcomes.bot[rows]].sum(axis=1)
        stamps: list[int] = (self._outcomes.match[rows] + tables).tolist()
        return stamps
