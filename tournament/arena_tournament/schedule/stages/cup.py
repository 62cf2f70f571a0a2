"""Goes through a board's stages, as far as the results reach.

A run schedules by it and every page shows it, so the two cannot disagree.
"""

from collections.abc import Sequence
from dataclasses import replace

from arena_tournament.model.cup import Cup, Placing, StageResults, StageState
from arena_tournament.model.stage import Format, Seed, Stage
from arena_tournament.schedule.stages.knockout import empty_rounds, knockout
from arena_tournament.schedule.stages.outline import outline, outlines
from arena_tournament.schedule.stages.round_robin import round_robin
from arena_tournament.schedule.stages.swiss import swiss
from arena_tournament.schedule.stages.ties import Field, Ties


def cup_of(
    stages: Sequence[Stage], players: int, seeding: Sequence[Seed], results: StageResults
) -> Cup:
    field = Field(players, seeding, results)
    bots, group_of = [seed.name for seed in seeding], dict[str, int]()
    states: list[StageState] = []
    for number, stage in enumerate(stages, 1):
        ties = Ties(field, stage, number, bots, number == len(stages))
        if stage.format is Format.KNOCKOUT:
            state = knockout(ties, group_of)
        else:
            state = swiss(ties) if stage.format is Format.SWISS else round_robin(ties)
        if not state.over:
            return _unfinished([*states, state], stages, field, seeding)
        going_on = _going_on(state, field)
        if stage.advance or number < len(stages):
            standings = tuple(replace(r, advanced=r.bot in going_on) for r in state.standings)
            state = replace(state, standings=standings)
        states.append(state)
        bots = list(going_on)
        group_of = {bot: row.group for bot, row in going_on.items() if row.group}
    return Cup(players, tuple(seeding), tuple(states), 0, results)


def _going_on(state: StageState, field: Field) -> dict[str, Placing]:
    stage = state.stage
    rows = [row for row in state.standings if row.bot not in field.out]
    if stage.advance and stage.format is Format.KNOCKOUT:
        rows = [row for row in rows if row.points == len(state.rounds)]
    return {row.bot: row for row in rows if row.place <= (stage.advance or state.size)}


def _unfinished(
    states: list[StageState], stages: Sequence[Stage], field: Field, seeding: Sequence[Seed]
) -> Cup:
    """Adds the stages that have not begun, and counts the matches of the rounds to come."""
    current, players = states[-1], field.players
    shape = outline(current.stage, current.size, players)
    paired = sum(any(tie.bots for tie in ties) for ties in current.rounds)
    coming = shape.matches_after(paired)
    for later in outlines(stages[len(states) :], shape.advancing, players):
        is_knockout = later.stage.format is Format.KNOCKOUT
        rounds = empty_rounds(later.stage, later.bots, players) if is_knockout else ()
        states.append(StageState(later.stage, len(states) + 1, later.bots, rounds=rounds))
        coming += later.matches
    can_play = len(seeding) - len(field.withdrawn) >= players
    return Cup(players, tuple(seeding), tuple(states), coming if can_play else 0, field.results)
