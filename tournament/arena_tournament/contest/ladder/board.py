"""One board of a running ladder: it keeps its line-up and its scheduler's field in step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from arena_tournament.model.block import Block
from arena_tournament.model.bot import Bot, LaunchSpec
from arena_tournament.model.ladder import Entrance, LadderPlan, LadderState
from arena_tournament.model.plan import BoardPlan
from arena_tournament.model.table import Round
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
        #: By identity, the versions in the order in which they entered.
        self._entered: dict[str, list[int]] = {}
        self._versions: dict[int, BotVersion] = {}
        #: The replaced versions that are ready to play.
        self._replaced: dict[int, Bot] = {}
        self._recall(results)

    def seat(self, store: LadderWriter) -> None:
        """Makes the line-up's bots the ones that play."""
        lineup, seated = self.lineup, set(self.entrants)
        bots = [bot for name, bot in sorted(lineup.bots.items()) if name in lineup.thinking]
        new = [bot for bot in bots if self.numbers.get(bot.spec) not in seated]
        for bot, number in zip(new, store.version_ids(bot.version for bot in new), strict=True):
            self.numbers[bot.spec], self._versions[number] = number, bot.version
            entered = self._entered.setdefault(bot.version.identity, [])
            before = entered[-1] if entered else None
            self.field.add(number, before, lineup.thinking[bot.spec.name])
            if before != number:
                entered.append(number)
                self._entrances.append(Entrance(number, _now()))
        self.entrants = {self.numbers[bot.spec]: bot.version for bot in bots}
        self.field.set_current(sorted(self.entrants, key=lambda n: self.entrants[n].identity))

    def number_of(self, identity: str) -> int | None:
        """Finds the version that plays for a bot, if any does."""
        entered = self._entered.get(identity)
        return entered[-1] if entered and entered[-1] in self.entrants else None

    def replaced_version(self, identity: str) -> BotVersion | None:
        """Finds the version over which a bot's gain is measured, while it is being measured."""
        number = self._replaced_number(identity)
        return None if number is None else self._versions[number]

    def keep_ready(self, bots: Mapping[str, Bot | None]) -> None:
        """Takes by identity each bot's `replaced_version`, under the name that it has now."""
        successors = {
            old: new
            for old, new in self.field.successors.items()
            if self._versions[old].identity not in bots
        }
        for identity, bot in bots.items():
            old = self._replaced_number(identity)
            if bot and old is not None and bot.version == self._versions[old]:
                self._replaced[old], self.numbers[bot.spec] = bot, old
                successors[old] = self._entered[identity][-1]
        self._replaced = {old: self._replaced[old] for old in successors}
        self.field.set_successors(successors)

    def block(self, table: Sequence[int], numbers: range, round: Round) -> Block:
        seated = [
            self.lineup.bots[self.entrants[n].name] if n in self.entrants else self._replaced[n]
            for n in table
        ]
        bots = {bot.spec.name: bot for bot in seated}
        return replace(self.lineup, bots=bots).block(tuple(sorted(bots)), numbers, round)

    def plan(self, state: LadderState) -> BoardPlan:
        ladder = LadderPlan(state, tuple(self._entrances))
        entrants = tuple(self.entrants.values())
        return replace(self.lineup.plan, entrants=entrants, seeding=(), ladder=ladder)

    def _replaced_number(self, identity: str) -> int | None:
        if (current := self.number_of(identity)) not in self.field.unsettled:
            return None
        earlier = (one for one in reversed(self._entered[identity]) if one != current)
        return next((one for one in earlier if self.field.versions[one].matches), None)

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
        versions = self._versions = results.ladder_versions(self.plan(LadderState.PLAYING))
        for number, _ in self._entrances:
            self._entered.setdefault(versions[number].identity, []).append(number)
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
