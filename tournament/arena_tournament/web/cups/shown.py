"""A board's stages and ties as the pages show them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from arena_tournament.model.cup import Cup, Decider, StageState, Tie
from arena_tournament.model.stage import Format
from arena_tournament.reporting.cups import words
from arena_tournament.reporting.cups.tie_matches import (
    TieMatch,
    deciding_id,
    matches_of,
    rivals,
)
from arena_tournament.web.errors import NotFoundError

#: A stage with more ties lists them on its bots' pages only, unless it is a knockout.
_MOST_LISTED = 400
MOST_DEALS_SHOWN = 500


class TiePlace(NamedTuple):
    """Where a tie is among a board's stages. All are from 1."""

    stage: int
    round: int
    number: int


class Side(NamedTuple):
    """A bot in a tie."""

    bot: str
    seed: int
    points: str
    #: "won", "lost", or empty while it is open or if it is level.
    result: str


@dataclass(frozen=True, eq=False)
class ShownTie:
    cup: Cup
    stage: "ShownStage"
    place: TiePlace
    tie: Tie

    @property
    def name(self) -> str:
        return words.tie_name(self.stage.state, self.place.round, self.tie)

    @property
    def is_bye(self) -> bool:
        return len(self.tie.positions) == 1 or self.tie.decided_by is Decider.BYE

    @cached_property
    def sides(self) -> list[Side]:
        tie = self.tie
        is_settled = tie.over and not words.is_level(tie)
        winners = set(tie.order[: tie.advancing or 1]) - set(tie.absent)
        return [
            Side(
                bot,
                self.stage.seeds[bot],
                words.points_text(points) if tie.matches and bot not in tie.absent else "",
                ("won" if bot in winners else "lost") if is_settled else "",
            )
            for bot, points in zip(tie.bots, tie.points, strict=True)
        ]

    @cached_property
    def sure(self) -> str:
        return words.sure_text(self.cup, self.tie)

    @cached_property
    def notes(self) -> list[str]:
        return list(words.tie_notes(self.cup, self.tie)) if self.tie.bots else []

    @property
    def rivals(self) -> tuple[str, str] | None:
        return rivals(self.tie)

    @property
    def has_replays(self) -> bool:
        """Whether its matches count, as they do unless a bot at its table has been withdrawn."""
        return bool(self.tie.matches) and self.tie.tables[0].key in self.cup.tables

    @cached_property
    def deciding_match(self) -> str | None:
        return deciding_id(self.cup, self.tie) if self.has_replays else None

    def deals(self) -> list[list[TieMatch]]:
        """Lists the matches of its first deals, deal by deal."""
        players = self.cup.players
        matches = islice(matches_of(self.cup, self.tie), MOST_DEALS_SHOWN * players)
        deals = groupby(enumerate(matches), lambda pair: pair[0] // players)
        return [[match for _, match in deal] for _, deal in deals]


class ShownStage:
    def __init__(self, cup: Cup, state: StageState) -> None:
        self.state, self.name = state, words.stage_name(state.stage)
        self.is_knockout = state.stage.format is Format.KNOCKOUT
        self.seeds = {row.bot: row.seed for row in state.standings}
        self.rounds = [
            [ShownTie(cup, self, TiePlace(state.number, r, n), t) for n, t in enumerate(ties, 1)]
            for r, ties in enumerate(state.rounds, 1)
        ]
        self.lists_ties = self.is_knockout or sum(map(len, state.rounds)) <= _MOST_LISTED

    @property
    def ties(self) -> Iterator[ShownTie]:
        return (tie for ties in self.rounds for tie in ties if tie.tie.bots)

    def ties_of_group(self, group: int | None) -> list[ShownTie]:
        return [one for one in self.ties if one.tie.group == group]


class ShownCup:
    def __init__(self, cup: Cup) -> None:
        self.cup, self.stages = cup, [ShownStage(cup, state) for state in cup.stages]

    @property
    def latest_first(self) -> list[ShownStage]:
        """The stage that has been reached and those before it, and then those to come."""
        begun = [stage for stage in self.stages if stage.state.standings]
        return [*reversed(begun), *self.stages[len(begun) :]]

    @property
    def podium(self) -> list[tuple[int, list[str]]]:
        best = (pair for pair in self.cup.places.items() if pair[1] <= 3)
        places = groupby(best, lambda pair: pair[1])
        return [(place, [bot for bot, _ in pairs]) for place, pairs in places]

    def tie(self, place: TiePlace) -> ShownTie:
        stage, round, number = (index - 1 for index in place)
        try:
            if min(place) > 0 and (found := self.stages[stage].rounds[round][number]).tie.bots:
                return found
        except IndexError:
            pass
        raise NotFoundError("stage {}, round {} has no tie {}".format(*place))

    def ties_of(self, bot: str) -> list[ShownTie]:
        return [one for stage in self.stages for one in stage.ties if bot in one.tie.bots]

    def deciding_matches(self) -> Iterator[str]:
        """Yields the id of each listed tie's deciding match, from the final backwards."""
        for stage in reversed(self.stages):
            ties = (one for round in reversed(stage.rounds) for one in round if stage.lists_ties)
            yield from filter(None, (one.deciding_match for one in ties))
