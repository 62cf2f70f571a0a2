"""A board's stages as the league file sets them, their seeding, and the names of their rounds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from arena_tournament.model.table import Round
from arena_tournament.model.version import BotVersion

#: What the series of every stage's round starts with.
STAGE_SERIES = "stage "
_SERIES = re.compile(rf"{STAGE_SERIES}(\d+)(?: extra (\d+))?")
#: A level tie gets this part of its deals at a time.
_PARTS_OF_A_TIE = 5


class Format(StrEnum):
    ROUND_ROBIN = "round_robin"
    SWISS = "swiss"
    KNOCKOUT = "knockout"


@dataclass(frozen=True)
class Stage:
    format: Format
    #: For each table.
    deals: int
    #: How many go on, from each group. None: all of them, in the stage's order.
    advance: int | None = None
    groups: int = 1
    #: Of a Swiss stage. None: enough to leave one bot unbeaten.
    rounds: int | None = None
    third_place: bool = False
    #: The most that a level tie of a knockout gets. None: as many as `deals`.
    extra_deals: int | None = None

    def deals_of(self, extension: int) -> int:
        """Gives a tie's own deals (0), or those of its nth extension, which are 0 past the cap."""
        if not extension:
            return self.deals
        most = self.deals if self.extra_deals is None else self.extra_deals
        step = -(-self.deals // _PARTS_OF_A_TIE)
        return max(0, min(step, most - (extension - 1) * step))

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        return replace(cls(**fields), format=Format(fields["format"]))


class StageRound(NamedTuple):
    """Where in a board's stages a table is played. `stage` and `number` are from 1."""

    stage: int
    number: int
    #: From 1 for the extra deals of a level tie.
    extension: int = 0

    @property
    def round(self) -> Round:
        extra = f" extra {self.extension}" if self.extension else ""
        return Round(f"{STAGE_SERIES}{self.stage}{extra}", self.number)

    @classmethod
    def of(cls, round: Round) -> Self | None:
        """Returns None for a round that is no stage's."""
        found = _SERIES.fullmatch(round.series)
        return None if found is None else cls(int(found[1]), round.number, int(found[2] or 0))


def deals_in_round(stages: Sequence[Stage], round: Round) -> int | None:
    """Gives the deals of each table in a round of these stages, and None for any other round."""
    place = StageRound.of(round) if stages else None
    return None if place is None else stages[place.stage - 1].deals_of(place.extension)


class SeededBy(StrEnum):
    LIST = "seeds"
    LADDER = "ladder"
    DRAW = "draw"


@dataclass(frozen=True)
class Seed:
    """A bot's entry in the first stage's seeding."""

    name: str
    identity: str
    by: SeededBy
    #: The version that plays, or that played until it was withdrawn. None if none ever did.
    version: BotVersion | None
    withdrawn: bool = False

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        version = fields["version"] and BotVersion(**fields["version"])
        return replace(cls(**fields), by=SeededBy(fields["by"]), version=version)
