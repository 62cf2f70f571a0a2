"""What a run should say of its blocks besides their results: a busy machine, and bots' deaths."""

from collections import Counter

from arena_tournament.model.block import BlockResult
from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import notify

#: The machine is busy once bots have waited so long, and for such a share of their turns.
_LEAST_WAIT, _BUSY_SHARE = 2.0, 0.25


class Disturbances:
    def __init__(self) -> None:
        #: By bot, the deaths that cost it no match.
        self.deaths: Counter[str] = Counter()
        self._waited = self._thinking = 0.0
        self._told_of_waits = False

    def take(self, result: BlockResult) -> None:
        self.deaths.update(result.deaths)
        self._waited += result.waited
        self._thinking += sum(result.thinking)
        if self._waited < _LEAST_WAIT or self._told_of_waits:
            return
        share = self._waited / (self._waited + self._thinking)
        # Counting starts again, so that a calm start does not hide a busy spell.
        self._waited = self._thinking = 0.0
        if share > _BUSY_SHARE:
            self._told_of_waits = True
            notify(
                f"warning: the machine is too busy to be fair: bots spent {share:.0%} of their "
                "turns waiting for a core. They are not charged for that, but one that watches the "
                "clock gets less thinking done."
            )

    def tell_of_deaths(self) -> None:
        for name, deaths in sorted(self.deaths.items()):
            notify(
                f"warning: {name} died {counted(deaths, 'time')} without losing a match for it, "
                "in a batch or between turns. Its log has a line for each."
            )
