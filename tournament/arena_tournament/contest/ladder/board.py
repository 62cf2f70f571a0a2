"""One board of a running ladder: it keeps its line-up and its scheduler's field in step."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.ladder import Entrance, LadderPlan, LadderState
from arena_tournament.model.plan import BoardPlan
from arena_tournament.model.version import BotVersion
from arena_tournament.ratings.elo import ELO_A_UNIT, MEAN_ELO
from arena_tournament.ratings.matches import total_pairs
from arena_tournament.reporting.ladder_fit import fit_deals
from arena_tournament.run.lineup import Lineup
from arena_tournament.schedule.ladder_field import Field, Version
from arena_tournament.store.ladder_deals import LadderDeals
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.reader import Results


class PlayingBoard:
    """Versions go by the store's numbers. A bot plays once its line-up knows its `thinking`."""

    def __init__(self, lineup: Lineup, results: Results) -> None:
        self.lineup = lineup
        self.field = Field(lineup.board.players)
        #: The versions that play.
        self.entrants: dict[int, BotVersion] = {}
        #: Of all that have played in this run, since their blocks may outlast them.
        self.numbers: dict[LaunchSpec, int] = {}
        self._entrances: list[Entrance] = []
        #: By identity, the version that entered last.
        self._latest: dict[str, int] = {}
        self._recall(results)

    def seat(self, store: LadderWriter) -> None:
        """Makes the line-up's bots the ones that play."""
        lineup, seated = self.lineup, set(self.entrants)
        bots = [bot for name, bot in sorted(lineup.bots.items()) if name in lineup.thinking]
        new = [bot for bot in bots if self.numbers.get(bot.spec) not in seated]
        for bot, number in zip(new, store.version_ids(bot.version for bot in new), strict=True):
            self.numbers[bot.spec] = number
            before = self._latest.get(bot.version.identity)
            self.field.add(number, before, lineup.thinking[bot.spec.name])
            if before != number:
                self._latest[bot.version.identity] = number
                self._entrances.append(Entrance(number, _now()))
        self.entrants = {self.numbers[bot.spec]: bot.version for bot in bots}
        self.field.set_current(sorted(self.entrants, key=lambda n: self.entrants[n].identity))

    def number_of(self, identity: str) -> int | None:
        """Finds the version that plays for a bot, if any does."""
        number = self._latest.get(identity)
        return number if number in self.entrants else None

    def plan(self, state: LadderState) -> BoardPlan:
        ladder = LadderPlan(state, tuple(self._entrances))
        entrants = tuple(self.entrants.values())
        return replace(self.lineup.plan, entrants=entrants, seeding=(), ladder=ladder)

    def _recall(self, results: Results) -> None:
        conditions = self.lineup.conditions
        for board in results.ladder_plan.boards if results.ladder_plan else ():
            if board.ladder and board.conditions.identity == conditions.identity:
                self._entrances = list(board.ladder.entrances)
        deals = LadderDeals(conditions)
        deals.follow(results)
        # These played before the board had other terms for a while.
        unknown = set(np.unique(deals.version).tolist()) - {n for n, _ in self._entrances}
        since = self._entrances[0].since if self._entrances else _now()
        self._entrances[:0] = (Entrance(number, since) for number in sorted(unknown))
        versions = results.ladder_versions(self.plan(LadderState.PLAYING))
        self._latest = {versions[number].identity: number for number, _ in self._entrances}
        numbers = list(versions)
        fit = fit_deals(deals, versions)
        elos = {numbers[rating.bot]: rating.elo for rating in fit.ratings.ranked}
        for number in numbers:
            played, *_, seconds = deals.totals_of(number)
            strength = (elos.get(number, MEAN_ELO) - MEAN_ELO) / ELO_A_UNIT
            self.field.versions[number] = Version(strength, int(played), seconds)
        pairs = total_pairs(len(numbers), [fit.matches])
        columns = (
            column.tolist() for column in (pairs.first, pairs.second, *pairs.weighted_points)
        )
        for first, second, *points in zip(*columns, strict=True):
            self.field.add_points(numbers[first], numbers[second], *points)


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
