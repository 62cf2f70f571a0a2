"""A contest's teams, and what they hand in."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


@dataclass(frozen=True)
class Team:
    id: int
    name: str
    #: What it was called before. The roster and the names of files may still call it so.
    former_names: tuple[str, ...] = ()
    #: Its row of the roster, by heading, which is private. None: it is not in the roster.
    columns: dict[str, str] | None = field(default=None, hash=False)
    #: The organiser's reason, which is public.
    withdrawn: str | None = None
    #: Whether it has a token.
    invited: bool = False

    @property
    def identity(self) -> str:
        """What results and deals know its bots by. No name can hold a tab."""
        return f"team\t{self.id}"


class Status(StrEnum):
    QUEUED = "queued"
    BUILDING = "building"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Submission:
    id: int
    #: The team's id.
    team: int
    #: The name under which it was handed in.
    file: str
    received: datetime
    #: Of the bytes that were handed in.
    digest: str
    #: False for one that the organiser imported.
    uploaded: bool
    status: Status = Status.QUEUED
    #: Why it is rejected, or why it is queued again.
    reason: str = ""
    log: str = ""
    #: What was assumed or changed in tidying it, a sentence each.
    assumed: tuple[str, ...] = ()
    #: Its number among the team's accepted submissions, from 1.
    version: int | None = None
    #: Of its tidied files, however they were packed.
    contents: str | None = None
    #: The `BotVersion.version` that its results are stored under, once it is accepted.
    snapshot: str | None = None
    #: By `Conditions.identity`, the seconds that it thought in a match of its trial.
    trials: dict[str, float] = field(default_factory=dict, hash=False)
    #: How often the machine or a registry has kept it from being judged.
    postponed: int = 0
