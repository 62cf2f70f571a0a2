"""A tuning's course: rounds of variants against one opponent, and then the check of its answer.

It does no I/O. Each round follows from the settings and the results before it, so a restart
continues it.
"""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from arena_tournament.authoring.tuning.spsa import VARIANTS, Score, Spsa, Values
from arena_tournament.model.table import Round
from arena_tournament.ratings.elo import Interval
from arena_tournament.ratings.pentanomial import rate_pairs

#: Rounds grow whatever the budget is, so that a larger one goes on from a smaller one's rounds.
_FIRST_DEALS, _GROWTH = 8, 1.28
#: The check's share of the matches, with one table and with three.
_CHECK_SHARES = {1: 0.2, 3: 0.3}
#: What stands for a bot in a round. A variant goes by its number, from 1.
START, ANSWER, OPPONENT = "start", "tuned", "opponent"

#: The bot that is scored, and the one that it meets.
Meeting = tuple[str, str]
#: How often the first bot of a meeting scored 0, 1/2, 1, 3/2 and 2 in a pair of matches.
Pentanomial = Sequence[int]


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


class Gain(NamedTuple):
    """A measured difference in Elo. An interval's end is None after a sweep."""

    elo: float | None
    error: float | None
    interval: Interval

    @property
    def verdict(self) -> Verdict:
        lower, upper = self.interval
        if lower is not None and lower > 0:
            return Verdict.BETTER
        return Verdict.WORSE if upper is not None and upper < 0 else Verdict.UNCLEAR


class TuningRound(NamedTuple):
    round: Round
    #: For each meeting.
    deals: int
    #: The values of each bot that is the tuned one.
    bots: Mapping[str, Values]
    meetings: tuple[Meeting, ...]

    @property
    def is_check(self) -> bool:
        return ANSWER in self.bots


class Rounds:
    """Spends at most `most_matches`. Without `has_opponent`, the variants meet the start."""

    def __init__(self, start: Values, most_matches: int, has_opponent: bool, seed: bytes) -> None:
        self.start, self.most_matches = start, most_matches
        self._opponent = OPPONENT if has_opponent else START
        self._checks: tuple[Meeting, ...] = ((ANSWER, START),)
        if has_opponent:
            self._checks += (ANSWER, OPPONENT), (START, OPPONENT)
        tables = len(self._checks)
        searching = int(most_matches * (1 - _CHECK_SHARES[tables])) // (2 * VARIANTS)
        #: For each round of the search, the deals of each variant.
        self.sizes = _sizes(searching)
        self._check_deals = (most_matches // 2 - searching * VARIANTS) // tables
        self._search = Spsa(start, seed)
        #: The rounds of the search that are over, and all the matches that have been taken.
        self.searched = self.matches = 0
        self._checked: Mapping[Meeting, Pentanomial] = {}

    @property
    def answer(self) -> Values:
        return self._search.estimate

    @property
    def is_unchanged(self) -> bool:
        """Whether the search has ended where it began, which leaves nothing to check."""
        return self.searched == len(self.sizes) and self.answer == self.start

    def trial(self) -> TuningRound:
        """A few unrated matches, which show whether the bots work at all."""
        meeting = (START, OPPONENT) if self._opponent == OPPONENT else ("1", START)
        return TuningRound(Round("trial", 1), 2, self._bots({meeting[0]: self.start}), (meeting,))

    def next_round(self) -> TuningRound | None:
        """Returns the round that awaits its results, or None at the end."""
        if self.searched < len(self.sizes):
            variants = {str(n): values for n, values in enumerate(self._search.variants(), 1)}
            meetings = tuple((name, self._opponent) for name in variants)
            round = Round("search", self.searched + 1)
            return TuningRound(round, self.sizes[self.searched], self._bots(variants), meetings)
        if self._checked or self.is_unchanged:
            return None
        # Numbered so that a longer search is not checked on the deals of a shorter one's check.
        round, bots = Round("check", sum(self.sizes)), {ANSWER: self.answer, START: self.start}
        return TuningRound(round, self._check_deals, bots, self._checks)

    def take(self, played: TuningRound, results: Mapping[Meeting, Pentanomial]) -> None:
        self.matches += 2 * played.deals * len(played.meetings)
        if played.is_check:
            self._checked = results
        else:
            self._search.take([_score(results[meeting]) for meeting in played.meetings])
            self.searched += 1

    @property
    def checked_matches(self) -> int:
        """How many matches the check has at each of its tables."""
        return 2 * self._check_deals if self._checked else 0

    def gain(self) -> Gain | None:
        """The answer's lead over the start, once it is checked."""
        if self.is_unchanged:
            return Gain(0.0, 0.0, Interval(0.0, 0.0))
        return _lead(self._checked[ANSWER, START]) if self._checked else None

    def gain_against_opponent(self) -> Gain | None:
        """How much better the answer does than the start, against the opponent."""
        if (ANSWER, OPPONENT) not in self._checked:
            return None
        return _difference(*(_lead(self._checked[bot, OPPONENT]) for bot in (ANSWER, START)))

    def _bots(self, variants: Mapping[str, Values]) -> Mapping[str, Values]:
        return variants if self._opponent == OPPONENT else {**variants, START: self.start}


def _sizes(deals: int) -> list[int]:
    sizes: list[int] = []
    while deals:
        size = round(_FIRST_DEALS * _GROWTH ** len(sizes))
        # A last round that was much smaller would only add noise.
        sizes.append(deals if deals < 2 * size else size)
        deals -= sizes[-1]
    return sizes


def _score(pairs: Pentanomial) -> Score:
    return Score(sum(count * halves / 2 for halves, count in enumerate(pairs)), 2 * sum(pairs))


def _lead(pairs: Pentanomial) -> Gain:
    ratings = rate_pairs(pairs)
    first = next(rating for rating in ratings.ranked if rating.bot == 0)
    return Gain(first.elo, first.error, ratings.interval(0))


def _difference(new: Gain, old: Gain) -> Gain:
    """Subtracts one of two independent leads from the other, each end of the interval by itself."""
    if new.elo is None or old.elo is None:
        return Gain(None, None, Interval(None, None))
    elo = new.elo - old.elo
    ends: list[float | None] = []
    for side, ours, theirs in zip((-1, 1), new.interval, old.interval[::-1], strict=True):
        if ours is None or theirs is None:
            ends.append(None)
        else:
            ends.append(elo + side * math.hypot(ours - new.elo, theirs - old.elo))
    return Gain(elo, math.hypot(new.error or 0, old.error or 0), Interval(*ends))
