"""The matches that the test has counted, and what they say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena_games.record import Fault
from arena_server.evidence import Evidence
from arena_tournament.model.match import PlayedMatch, StoredMatch
from arena_tournament.ratings.links import Bound
from arena_tournament.ratings.pentanomial import rate_pairs
from arena_tournament.ratings.sequential import SequentialTest


class Lead(NamedTuple):
    """The first bot's lead over the second. All None before the first pair."""

    elo: float | None
    #: Half the 95% interval.
    error: float | None
    bound: Bound | None


@dataclass
class Tally:
    #: The bot on test comes first.
    names: tuple[str, str]
    test: SequentialTest
    most_pairs: int
    #: The first bot's losses, draws and wins.
    outcomes: list[int] = field(default_factory=lambda: [0, 0, 0])
    #: By bot, how many.
    faults: dict[str, int] = field(default_factory=dict)
    first_faults: dict[str, Fault] = field(default_factory=dict)
    interrupted: bool = False
    #: By bot, what was measured at its first fault.
    first_evidence: dict[str, Evidence] = field(default_factory=dict)
    #: By bot, how often it died without losing a match for it.
    uncharged_deaths: dict[str, int] = field(default_factory=dict)
    #: Whether the bot on test has the first slot whatever its name.
    slots_in_order: bool = False

    @property
    def matches(self) -> int:
        return 2 * self.test.pairs

    @property
    def finished(self) -> bool:
        return self.test.verdict != "undecided" or self.test.pairs >= self.most_pairs

    @property
    def lead(self) -> Lead:
        return lead_of(self.test.pentanomial)

    def count(self, matches: Iterable[PlayedMatch | StoredMatch]) -> None:
        """Takes the next matches in their scheduled order, and none beyond the test's end."""
        by_slot = self.names if self.slots_in_order else sorted(self.names)
        stream = iter(matches)
        for pair in zip(stream, stream, strict=True):
            if self.finished:
                return
            points = 0
            for match in pair:
                seated = [by_slot[seat.slot] for seat in match.seats]
                outcome = half_points(match, by_slot.index(self.names[0]))
                self.outcomes[outcome] += 1
                points += outcome
                for fault in match.record.faults:
                    name = seated[fault.seat]
                    self.faults[name] = self.faults.get(name, 0) + 1
                    self.first_faults.setdefault(name, fault)
                    if diagnosis := match.diagnoses.get(fault.seat):
                        self.first_evidence.setdefault(name, diagnosis.evidence)
            self.test.add(points)
            if self.test.pairs == self.most_pairs:
                self.test.look()


def half_points(match: PlayedMatch | StoredMatch, slot: int) -> int:
    """Scores a match of two for the bot in this slot: 0, 1 or 2."""
    ours, theirs = match.record.ranks[:: 1 if match.seats[0].slot == slot else -1]
    return (ours < theirs) + (ours <= theirs)


def lead_of(pentanomial: Sequence[int]) -> Lead:
    """Rates the lead by the leaderboard's method, with each pair of matches as one deal."""
    if not any(pentanomial):
        return Lead(None, None, None)
    first = next(rating for rating in rate_pairs(pentanomial).ranked if rating.bot == 0)
    return Lead(first.elo, first.error, first.bound)
