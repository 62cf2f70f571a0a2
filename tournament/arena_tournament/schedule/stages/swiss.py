"""A stage of a few rounds, in each of which bots with like scores meet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import lcm

from arena_tournament.model.cup import Decider, StageState, Tie
from arena_tournament.schedule.stages.outline import swiss_rounds
from arena_tournament.schedule.stages.standings import Measure, Totals, in_order, placing_of
from arena_tournament.schedule.stages.swiss_heats import swiss_heats
from arena_tournament.schedule.stages.swiss_pairs import Entrant, swiss_pairs
from arena_tournament.schedule.stages.ties import Ties, points_between


class _History:
    """What the rounds so far mean for the next."""

    def __init__(self, players: int) -> None:
        #: Scores are whole numbers of which this many make a point.
        self.point = 2 * lcm(*range(1, players))
        self.scores, self.byes = Counter[str](), Counter[str]()
        self.met: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, tie: Tie) -> None:
        """Gives each bot the share of the others that it finished ahead of."""
        if len(tie.bots) == 1:
            self.byes.update(tie.bots)
        for bot in tie.bots:
            others = [other for other in tie.bots if other != bot]
            self.met[bot] += others
            if bot not in tie.absent:
                ahead = sum(
                    other in tie.absent
                    or points_between(-tie.points_of(bot), -tie.points_of(other))
                    for other in others
                )
                self.scores[bot] += int(self.point * ahead) // len(others) if others else self.point

    def entrants(self, bots: Sequence[str]) -> tuple[Entrant, ...]:
        places = {bot: place for place, bot in enumerate(bots)}
        met = ([places[other] for other in self.met[bot] if other in places] for bot in bots)
        return tuple(
            Entrant(self.scores[bot], self.byes[bot], tuple(opponents))
            for bot, opponents in zip(bots, met, strict=True)
        )


def swiss(ties: Ties) -> StageState:
    history, players = _History(ties.field.players), ties.field.players
    rounds: list[tuple[Tie, ...]] = []
    last, over = swiss_rounds(ties.stage, len(ties.bots)), True
    while over and len(rounds) < last:
        bots = [bot for bot in ties.bots if bot not in ties.field.out]
        bots.sort(key=history.scores.__getitem__, reverse=True)
        entrants = history.entrants(bots)
        heats = swiss_pairs(entrants) if players == 2 else swiss_heats(entrants, players)
        number = len(rounds) + 1
        if number == last:
            ties.begin_last_round()
        rounds.append(tuple(ties.tie(number, [bots[place] for place in heat]) for heat in heats))
        over = all(tie.over for tie in rounds[-1])
        for tie in rounds[-1]:
            if tie.over:
                history.add(tie)
    totals = Totals(tie for round in rounds for tie in round)
    opponents = {bot: sum(map(history.scores.__getitem__, history.met[bot])) for bot in ties.bots}
    measures: list[tuple[Decider, Measure]] = [
        (Decider.POINTS, lambda bot, level: history.scores[bot]),
        (Decider.OPPONENTS, lambda bot, level: opponents[bot]),
        (Decider.SHARE, lambda bot, level: totals.share(bot) or 0),
    ]
    standings = tuple(
        replace(
            placing_of(ties, totals, bot, place, history.scores[bot] / history.point),
            opponents=opponents[bot] / history.point,
            tie_break=tie_break if over else None,
        )
        for place, (bot, tie_break) in enumerate(in_order(ties, ties.bots, measures), 1)
    )
    return StageState(ties.stage, ties.number, len(ties.bots), standings, tuple(rounds), over)
