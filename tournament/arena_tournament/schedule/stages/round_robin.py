"""A stage in which all the bots of a group meet, in one round."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from arena_tournament.model.cup import Decider, Placing, StageState, Tie
from arena_tournament.schedule.stages.bracket import snake
from arena_tournament.schedule.stages.standings import Measure, Totals, in_order, placing_of
from arena_tournament.schedule.stages.ties import Ties


def round_robin(ties: Ties) -> StageState:
    stage = ties.stage
    ties.begin_last_round()
    groups = [(bots, _ties_of(ties, bots)) for bots in snake(ties.bots, stage.groups)]
    over = all(tie.over for _, played in groups for tie in played)
    standings: list[Placing] = []
    round: list[Tie] = []
    for number, (bots, played) in enumerate(groups, 1):
        group = number if stage.groups > 1 else None
        standings += (replace(row, group=group) for row in _standings(ties, bots, played, over))
        round += (replace(tie, group=group) for tie in played)
    standings.sort(
        key=lambda row: (row.bot in ties.field.out, row.place, -(row.share or 0), row.seed)
    )
    return StageState(stage, ties.number, len(ties.bots), tuple(standings), (tuple(round),), over)


def _ties_of(ties: Ties, bots: Sequence[str]) -> list[Tie]:
    """Scores a group. A bot that is out forfeits all of it, so no rival is favoured."""
    while True:
        out = len(ties.field.out)
        played = [ties.tie(1, heat) for heat in _heats(ties, bots)]
        if len(ties.field.out) == out:
            return played


def _heats(ties: Ties, bots: Sequence[str]) -> list[tuple[str, ...]]:
    players = ties.field.players
    if players > 2:
        bots = [bot for bot in bots if bot not in ties.field.out]
    return list(combinations(bots, min(players, len(bots)))) if len(bots) > 1 else []


def _standings(
    ties: Ties, bots: Sequence[str], played: Sequence[Tie], over: bool
) -> Iterator[Placing]:
    totals = Totals(played)
    measures: list[tuple[Decider, Measure]] = [
        (Decider.POINTS, lambda bot, level: totals.points[bot]),
        (Decider.HEAD_TO_HEAD, lambda bot, level: sum(totals.against[bot, b] for b in level)),
        (Decider.TIES_WON, lambda bot, level: totals.won[bot]),
    ]
    for place, (bot, tie_break) in enumerate(in_order(ties, bots, measures), 1):
        placing = placing_of(ties, totals, bot, place, totals.points[bot])
        yield replace(placing, tie_break=tie_break if over else None)
