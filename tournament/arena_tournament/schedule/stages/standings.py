"""Orders bots by their points and a stage's tie-breaks, and notes the one that decided."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from arena_tournament.model.cup import Decider, Placing, Tie
from arena_tournament.schedule.stages.ties import Ties

#: Gives a bot's measure, the higher the better, among the bots that are level so far.
Measure = Callable[[str, Sequence[str]], float]


class Totals:
    """What each bot has got from some ties."""

    def __init__(self, ties: Iterable[Tie]) -> None:
        self.points: defaultdict[str, float] = defaultdict(float)
        self.against: defaultdict[tuple[str, str], float] = defaultdict(float)
        self.won, self.level, self.lost = Counter[str](), Counter[str](), Counter[str]()
        self._on_offer = Counter[str]()
        for tie in ties:
            self._add(tie)

    def share(self, bot: str) -> float | None:
        return self.points[bot] / self._on_offer[bot] if self._on_offer[bot] else None

    def _add(self, tie: Tie) -> None:
        present = {b: p for b, p in zip(tie.bots, tie.points, strict=True) if b not in tie.absent}
        for bot, row in zip(tie.bots, tie.against, strict=True):
            for other, points in zip(tie.bots, row, strict=True):
                self.against[bot, other] += points
        for bot, points in present.items():
            self.points[bot] += points
            self._on_offer[bot] += tie.matches * (len(present) - 1)
        if tie.over:
            first = tie.advanced or [b for b in present if present[b] == max(present.values())]
            (self.won if tie.advanced or len(first) == 1 else self.level).update(first)
            self.lost.update(bot for bot in tie.bots if bot not in first)


def placing_of(ties: Ties, totals: Totals, bot: str, place: int, points: float) -> Placing:
    return Placing(
        bot,
        place,
        points,
        ties.seed_of[bot],
        record=(totals.won[bot], totals.level[bot], totals.lost[bot]),
        share=totals.share(bot),
        withdrawn=bot in ties.field.withdrawn,
    )


def in_order(
    ties: Ties, bots: Sequence[str], measures: Sequence[tuple[Decider, Measure]]
) -> list[tuple[str, Decider | None]]:
    """Orders the bots, each with the tie-break that puts it above the next. Those out come last."""
    measures = [*measures, (Decider.SEED, lambda bot, level: -ties.seed_of[bot])]
    order = _split([bot for bot in bots if bot not in ties.field.out], measures, None)
    return [
        *((bot, None if decider is Decider.POINTS else decider) for bot, decider in order),
        *((bot, None) for bot in bots if bot in ties.field.out),
    ]


def _split(
    level: Sequence[str], measures: Sequence[tuple[Decider, Measure]], below: Decider | None
) -> list[tuple[str, Decider | None]]:
    if len(level) < 2:
        return [(bot, below) for bot in level]
    (decider, measure), *rest = measures
    value = {bot: measure(bot, level) for bot in level}.__getitem__
    parts = [list(part) for _, part in groupby(sorted(level, key=value, reverse=True), value)]
    return [
        row for part in parts for row in _split(part, rest, below if part is parts[-1] else decider)
    ]
