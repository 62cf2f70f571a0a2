"""The slides of a presentation, and the step at which each result is revealed."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from arena_tournament.model.cup import Placing
from arena_tournament.model.stage import Format
from arena_tournament.reporting.cups import words
from arena_tournament.web.cups.shown import ShownCup, ShownStage, ShownTie

#: A slide of a group or a Swiss round has the ties of its best bots, and the top of its table.
_MOST_TIES, _MOST_ROWS = 30, 16
#: A longer table has a slide of its own, or it would shrink the ties beside it.
_MOST_ROWS_BESIDE_TIES = 6


class Slide(NamedTuple):
    step: int
    stage: ShownStage
    title: str
    #: Empty for a knockout, whose slide is its bracket, and for a table alone.
    ties: list[ShownTie]
    ties_left_out: int = 0
    standings: Sequence[Placing] = ()
    #: When the standings are revealed, if they are on this slide.
    standings_step: int | None = None


class Presentation:
    """Numbers the steps. A slide's own step shows it with its results still hidden."""

    def __init__(self, shown: ShownCup) -> None:
        self.slides: list[Slide] = []
        #: For each tie that is over.
        self.steps: dict[ShownTie, int] = {}
        #: For each tie of a knockout, the step from which each of its bots is known.
        self.entrances: dict[tuple[ShownTie, str], int] = {}
        self._next = count().__next__
        for stage in shown.stages:
            if stage.state.standings:
                self._add_stage(stage)
        self.champion_step = self._next() if shown.podium else None
        self.last_step = self._next() - 1

    def _add_stage(self, stage: ShownStage) -> None:
        state = stage.state
        if stage.is_knockout:
            self._add_knockout(stage)
        elif state.stage.format is Format.SWISS:
            for number, ties in enumerate(stage.rounds, 1):
                rows = list(state.standings) if number == len(stage.rounds) else []
                self._add_ties(stage, f"Swiss round {number}", ties, rows)
        else:
            for rows in state.groups:
                group = rows[0].group
                # In the order of the weakest bot's seed, so that the best seeds meet last.
                ties = sorted(stage.ties_of_group(group), key=_weakest_seed)
                self._add_ties(stage, words.group_name(group) if group else stage.name, ties, rows)

    def _add_ties(
        self, stage: ShownStage, title: str, ties: list[ShownTie], rows: list[Placing]
    ) -> None:
        step, shown = self._next(), ties[:_MOST_TIES][::-1]
        self.steps |= {one: step if one.is_bye else self._next() for one in shown if one.tie.over}
        slide = Slide(step, stage, title, shown, len(ties) - len(shown))
        if len(rows) > _MOST_ROWS_BESIDE_TIES:
            step = self._next()
            table = Slide(step, stage, f"{title}: standings", [], 0, rows[:_MOST_ROWS], step)
            self.slides += (slide, table)
        else:
            rows_step = self._next() if rows else None
            self.slides.append(slide._replace(standings=rows, standings_step=rows_step))

    def _add_knockout(self, stage: ShownStage) -> None:
        first = self._next()
        self.slides.append(Slide(first, stage, stage.name, []))
        known = dict.fromkeys(stage.seeds, first)
        for ties in stage.rounds:
            for one in sorted(ties, key=lambda one: not one.tie.third_place):
                bots = one.tie.bots
                self.entrances |= {(one, bot): known[bot] for bot in bots}
                if one.tie.over:
                    at_once = max((known[bot] for bot in bots), default=first)
                    self.steps[one] = at_once if one.is_bye else self._next()
                    known |= dict.fromkeys(bots, self.steps[one])


def _weakest_seed(one: ShownTie) -> list[int]:
    return sorted((side.seed for side in one.sides), reverse=True)
