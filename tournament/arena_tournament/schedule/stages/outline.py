"""The size of each stage, which is known before a match is played."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from arena_tournament.model.stage import Format, Stage
from arena_tournament.schedule.stages.bracket import bracket, snake


class Outline(NamedTuple):
    """A stage in which no bot is withdrawn and no tie is level."""

    stage: Stage
    players: int
    bots: int
    #: For each round.
    tables: tuple[int, ...]
    advancing: int

    @property
    def matches(self) -> int:
        return self.matches_after(0)

    def matches_after(self, rounds: int) -> int:
        return sum(self.tables[rounds:]) * self.stage.deals * self.players


def outlines(stages: Sequence[Stage], bots: int, players: int) -> Iterator[Outline]:
    for stage in stages:
        found = outline(stage, bots, players)
        bots = found.advancing
        yield found


def outline(stage: Stage, bots: int, players: int) -> Outline:
    advancing = min(bots, (stage.advance or bots) * stage.groups)
    if stage.format is Format.ROUND_ROBIN:
        sizes = Counter(map(len, snake(range(bots), stage.groups)))
        tables = [sum(n * max(comb(size, players), size > 1) for size, n in sizes.items())]
    elif stage.format is Format.SWISS:
        a_round = bots // 2 if players == 2 else -(-bots // players) * (bots > 1)
        tables = [a_round] * swiss_rounds(stage, bots)
    else:
        rounds = bracket(bots, players, stage.advance)
        tables = [sum(len(heat.positions) > 1 for heat in heats) for heats in rounds]
        if has_third_place_tie(stage, bots, players):
            tables[-1] += 1
    return Outline(stage, players, bots, tuple(tables), advancing)


def swiss_rounds(stage: Stage, bots: int) -> int:
    return stage.rounds or max(1, (bots - 1).bit_length())


def has_third_place_tie(stage: Stage, bots: int, players: int) -> bool:
    """Says whether third place needs a tie. A final of three or more settles it already."""
    return stage.third_place and stage.advance is None and players == 2 and bots > 3
