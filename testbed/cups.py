"""Stages played by imagined bots of known strengths, with no referee."""

import math
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from arena_tournament.model.cup import Cup, RankedBlock, Ranks, StageResults
from arena_tournament.model.stage import Seed, SeededBy, Stage
from arena_tournament.model.table import TableInRound
from arena_tournament.model.version import BotVersion
from arena_tournament.schedule.stages.cup import cup_of


def seeding_of(names: Iterable[str]) -> tuple[Seed, ...]:
    return tuple(Seed(name, name, SeededBy.LIST, BotVersion(name, "v1")) for name in names)


def imagined_ranks(key: TableInRound, matches: int, elo: Mapping[str, float]) -> list[Ranks]:
    """Draws a table's matches. The luck follows from the table, as a league's does."""
    chance = Random(repr(key)).random
    found = []
    for _ in range(matches):
        forms = [elo.get(bot, 0) / 173.7 - math.log(-math.log(chance())) for bot in key.table]
        found.append(tuple(1 + sum(other > form for other in forms) for form in forms))
    return found


def play_on(cup: Cup, elo: Mapping[str, float]) -> Cup:
    """Plays the tables that are planned, and returns the stages as they then stand."""
    results: StageResults = dict(cup.results)
    for key, wanted, played in cup.tables.values():
        if played < wanted:
            results[key] = {0: RankedBlock(imagined_ranks(key, wanted, elo), bytes(16 * wanted))}
    return cup_of([state.stage for state in cup.stages], cup.players, cup.seeding, results)


def play_out(cup: Cup, elo: Mapping[str, float]) -> Cup:
    while any(table.played < table.wanted for table in cup.tables.values()):
        cup = play_on(cup, elo)
    return cup


def played_cup(
    stages: Sequence[Stage], players: int, names: Iterable[str], elo: Mapping[str, float]
) -> Cup:
    return play_out(cup_of(stages, players, seeding_of(names), {}), elo)
