"""What the ladder's scheduler knows of one board's versions: how strong, how sure, and how slow.

Its strengths are in natural-log units, and only choose tables. They are brought up to date one
version at a time, which takes microseconds where the leaderboard's fit takes a second.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import tanh
from statistics import median

from arena_tournament.model.ladder import SETTLING_DUELS

#: A version is played a little beyond what settles it, so that a refit does not unsettle it.
ENOUGH_DUELS = 1.1 * SETTLING_DUELS
#: However one-sided, a duel counts as this share of an even one. So even a sweep is settled.
_LEAST_WORTH = 0.25
#: A settled version has met half of the others, or half of so many.
_OTHERS_ASKED = 12
#: Holds a version to its first guess, within about 350 Elo, until its results say more.
_GUESS_WEIGHT = 0.25
_UNKNOWN_SECONDS = 0.05
#: A replaced version is adrift while the current ones account for less of its evidence than this.
_LINKING_SHARE = 0.25


@dataclass
class Version:
    strength: float = 0.0
    matches: int = 0
    #: What it has spent on those matches.
    seconds: float = 0.0
    #: By opponent, the weighted points that it took and the weighted duels that they had.
    met: dict[int, list[float]] = field(default_factory=dict)
    #: How many even duels would tell as much as its results do.
    evidence: float = 0.0
    in_play: int = 0
    #: How many of its blocks in a row had no result.
    losses: int = 0
    #: Whether it faulted in every match of its last block.
    is_failing: bool = False
    #: Whether it entered a field that had begun to play.
    is_newcomer: bool = False
    guess: float = field(init=False)
    #: What a match has cost it in its last few blocks, which shows when it begins to hang or crash.
    seconds_lately: float = field(init=False)

    def __post_init__(self) -> None:
        self.guess, self.seconds_lately = self.strength, self.seconds_a_match

    def spend(self, seconds: float, matches: int) -> None:
        self.seconds += seconds
        self.seconds_lately = (self.seconds_lately + seconds / matches) / 2

    @property
    def seconds_a_match(self) -> float:
        return (self.seconds + _UNKNOWN_SECONDS) / (self.matches + 1)


class Field:
    """A board's versions, each by a number. Tables are made for the `current` ones."""

    def __init__(self, players: int) -> None:
        self.players = players
        self.versions: dict[int, Version] = {}
        #: In the order of their slots.
        self.current: tuple[int, ...] = ()
        self.unsettled: set[int] = set()
        #: The replaced versions that could play, each with the current one that took its place.
        self.successors: dict[int, int] = {}
        self._adrift: set[int] = set()
        #: As the ratings weigh each two seats of a match.
        self.weight = 3 / (players + 1)

    @property
    def most_from_one(self) -> float:
        """The evidence that one opponent can give."""
        return 2 * ENOUGH_DUELS / max(1, min(len(self.current) - 1, _OTHERS_ASKED))

    @property
    def links(self) -> list[int]:
        """Lists the replaced versions that are wanted as opponents.

        When most bots change at once, few matches join the new ratings to the old, and nobody
        could be told whether they had improved.
        """
        return [old for old in sorted(self._adrift) if self.successors[old] in self.unsettled]

    def add(
        self, number: int, like: int | None = None, seconds_a_match: float | None = None
    ) -> None:
        """Adds a version, which is taken to be as strong as `like`, or else as the middle one."""
        if number not in self.versions:
            known = self.current if like is None else (like,)
            strength = median([self.versions[other].strength for other in known] or [0.0])
            self.versions[number] = Version(strength, seconds=seconds_a_match or 0.0)
            self.versions[number].is_newcomer = any(self.versions[n].matches for n in self.current)

    def add_points(self, first: int, second: int, of_first: float, of_second: float) -> None:
        for own, other, points in ((first, second, of_first), (second, first, of_second)):
            totals = self.versions[own].met.setdefault(other, [0.0, 0.0])
            totals[0] += points
            totals[1] += of_first + of_second

    def set_current(self, numbers: Iterable[int]) -> None:
        self.current = tuple(numbers)
        self.unsettled.intersection_update(self.current)
        for number in self.current:
            self._weigh(number)
            if self.versions[number].evidence < SETTLING_DUELS:
                self.unsettled.add(number)
        self.set_successors(self.successors)

    def set_successors(self, successors: Mapping[int, int]) -> None:
        current = set(self.current)
        self.successors = {
            old: new for old, new in successors.items() if new in current and old not in current
        }
        self._adrift = {old for old in self.successors if self._is_adrift(old)}

    def take_matches(self, table: Sequence[int], ranks: Sequence[Sequence[int]]) -> None:
        """Learns from matches, of which each gives the table's ranks by slot."""
        for first, second in combinations(range(len(table)), 2):
            halves = sum((r[first] <= r[second]) + (r[first] < r[second]) for r in ranks)
            points = self.weight * halves / 2, self.weight * (len(ranks) - halves / 2)
            self.add_points(table[first], table[second], *points)
        for number in table:
            self.versions[number].matches += len(ranks)
        # The least known moves first, since the surprise is most likely its own.
        for number in 2 * sorted(table, key=lambda number: self.versions[number].evidence):
            self._move(self.versions[number])
        for number in table:
            self._weigh(number)
            if number in self._adrift and not self._is_adrift(number):
                self._adrift.remove(number)

    def worth(self, first: int, second: int) -> float:
        """Says what a duel of these two tells, from 0 to an even one's 1."""
        return 1 - tanh((self.versions[first].strength - self.versions[second].strength) / 2) ** 2

    def evidence_from(self, number: int, opponent: int) -> float:
        _, duels = self.versions[number].met.get(opponent, (0, 0))
        return duels and duels * max(self.worth(number, opponent), _LEAST_WORTH)

    def _is_adrift(self, number: int) -> bool:
        evidence = {one: self.evidence_from(number, one) for one in self.versions[number].met}
        linking = sum(evidence[one] for one in evidence.keys() & self.current)
        return linking < _LINKING_SHARE * min(sum(evidence.values()), ENOUGH_DUELS)

    def _weigh(self, number: int) -> None:
        version, most = self.versions[number], self.most_from_one
        version.evidence = sum(min(self.evidence_from(number, one), most) for one in version.met)
        if version.evidence >= ENOUGH_DUELS:
            self.unsettled.discard(number)

    def _move(self, version: Version) -> None:
        """Takes one step of Newton's method, with all other strengths held."""
        slope, curvature = _GUESS_WEIGHT * (version.guess - version.strength), _GUESS_WEIGHT
        for opponent, (points, duels) in version.met.items():
            expected = (1 + tanh((version.strength - self.versions[opponent].strength) / 2)) / 2
            slope += points - duels * expected
            curvature += duels * expected * (1 - expected)
        version.strength += max(-1.0, min(1.0, slope / curvature))
