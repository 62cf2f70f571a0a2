"""What a results folder records of a contest's ladder, and the figures that its parts agree on."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

#: The `Round.series` of the ladder's rated tables, and of teams' unrated challenges.
LADDER, CHALLENGE = "ladder", "challenge"
#: In Elo, half the 95% interval at which a version is played no more for its own sake.
SETTLED_ERROR = 25
#: A rating is provisional while it is less sure than this.
PROVISIONAL_ERROR = 50
#: The even duels that bring a rating to `SETTLED_ERROR`.
SETTLING_DUELS = round(4 * (1.96 * 173.7 / SETTLED_ERROR) ** 2)


class LadderState(StrEnum):
    PLAYING = "playing"
    #: Every version that plays is settled.
    RESTING = "resting"
    #: The contest's deadline has passed, and every submission is judged.
    CLOSED = "closed"


class Entrance(NamedTuple):
    """A version's start as the one that plays for its bot, or its return."""

    #: The store's number for the version.
    version: int
    #: In ISO 8601.
    since: str


@dataclass(frozen=True)
class LadderPlan:
    """A board's ladder, as it last was."""

    state: LadderState = LadderState.PLAYING
    #: Oldest first. Every entrant of the board has one.
    entrances: tuple[Entrance, ...] = ()
