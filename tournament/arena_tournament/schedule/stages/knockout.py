"""A stage in which the better half of each tie goes on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from arena_tournament.model.cup import Placing, StageState, Tie
from arena_tournament.model.stage import Stage
from arena_tournament.schedule.stages.bracket import Heat, bracket
from arena_tournament.schedule.stages.groups_apart import groups_apart
from arena_tournament.schedule.stages.outline import has_third_place_tie
from arena_tournament.schedule.stages.standings import Totals, placing_of
from arena_tournament.schedule.stages.ties import Ties

Rounds = Sequence[tuple[Tie, ...]]


def knockout(ties: Ties, group_of: Mapping[str, int]) -> StageState:
    """Goes through the bracket. `group_of` has the groups of the stage before, if it had any."""
    stage, bots = ties.stage, ties.bots
    shape = bracket(len(bots), ties.field.players, stage.advance)
    seeds = groups_apart(tuple(group_of[bot] for bot in bots), shape) if group_of else None
    holders = dict(enumerate(bots if seeds is None else [bots[seed] for seed in seeds]))
    rounds: list[tuple[Tie, ...]] = []
    over = True
    for number, heats in enumerate(shape, 1):
        is_last = number == len(shape)
        if is_last:
            ties.begin_last_round()
        played = [_tie(ties, number, heat, holders, is_last) for heat in heats]
        holders = {position: bot for tie in played for position, bot in tie.onward.items()}
        if is_last and has_third_place_tie(stage, len(bots), ties.field.players):
            losers = [bot for tie in rounds[-1] for bot in tie.bots if bot not in tie.advanced]
            played.append(replace(ties.tie(number, losers, 1), third_place=True))
        rounds.append(tuple(played))
        if not (over := all(tie.over for tie in played)):
            rounds += empty_rounds(stage, len(bots), ties.field.players)[number:]
            break
    standings = tuple(_standings(ties, rounds))
    return StageState(stage, ties.number, len(bots), standings, tuple(rounds), over)


def empty_rounds(stage: Stage, bots: int, players: int) -> tuple[tuple[Tie, ...], ...]:
    """Gives the bracket before any bot is in it."""
    rounds = [
        [Tie(positions=positions, advancing=advancing) for positions, advancing in heats]
        for heats in bracket(bots, players, stage.advance)
    ]
    if has_third_place_tie(stage, bots, players):
        rounds[-1].append(Tie(advancing=1, third_place=True))
    return tuple(map(tuple, rounds))


def _tie(ties: Ties, round: int, heat: Heat, holders: Mapping[int, str], is_last: bool) -> Tie:
    # A position is vacant if all who could have taken it are withdrawn.
    bots = [holders[position] for position in heat.positions if position in holders]
    tie = ties.tie(round, bots, heat.advancing, is_last and ties.stage.advance is None)
    return replace(tie, positions=heat.positions)


def _standings(ties: Ties, rounds: Rounds) -> Iterator[Placing]:
    """Orders the bots by the round that they reached, and their place in its tie."""
    through = Counter[str]()
    behind = dict.fromkeys(ties.bots, 0)
    for tie in (tie for round in rounds for tie in round):
        if tie.third_place:
            behind |= {bot: 1 + place for place, bot in enumerate(tie.order)}
        else:
            through.update(tie.advanced)
            behind |= {bot: place for place, bot in enumerate(tie.order)}
            behind |= dict.fromkeys(tie.advanced, 0)

    def distance(bot: str) -> tuple[bool, int, int]:
        return bot in ties.field.out, -through[bot], behind[bot]

    totals = Totals(tie for round in rounds for tie in round)
    places: dict[tuple[bool, int, int], int] = {}
    for row, bot in enumerate(sorted(ties.bots, key=distance), 1):
        place = places.setdefault(distance(bot), row)
        yield placing_of(ties, totals, bot, place, float(through[bot]))
