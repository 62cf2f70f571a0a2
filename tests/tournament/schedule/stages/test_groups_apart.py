"""Bots of one group are kept apart in a knockout, without cost to the top seeds."""

from collections import Counter
from itertools import chain, combinations, permutations, product
from random import Random

import pytest
from testbed.cups import played_cup

from arena_tournament.model.stage import Format, Stage
from arena_tournament.schedule.stages.bracket import bracket
from arena_tournament.schedule.stages.groups_apart import bands, groups_apart, paths


def seeded_groups(groups, advance, rng):
    """The group of each seed: first the winners, then the runners-up, each in any order."""
    return tuple(chain.from_iterable(rng.sample(range(groups), groups) for _ in range(advance)))


def meetings(groups, seeds, ways):
    """For each round, the pairs of one group that could meet in it or before."""
    mates = [(a, b) for a, b in combinations(range(len(seeds)), 2)]
    mates = [(ways[a], ways[b]) for a, b in mates if groups[seeds[a]] == groups[seeds[b]]]
    return [sum(a[round] == b[round] for a, b in mates) for round in range(len(ways[0]))]


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_no_other_draw_keeps_the_groups_apart_for_longer(players):
    rng = Random(players)
    for count, advance in [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3), (5, 2)] * 2:
        if (bots := count * advance) <= players:
            continue
        groups, shape = seeded_groups(count, advance, rng), bracket(bots, players)
        ways, draws = paths(shape, bots), product(*map(permutations, bands(shape, bots)))
        best = min(meetings(groups, list(chain(*draw)), ways) for draw in draws)
        assert meetings(groups, groups_apart(groups, shape), ways) == best


@pytest.mark.parametrize(("count", "advance"), [(4, 2), (4, 4), (2, 8), (8, 2), (8, 8), (16, 4)])
def test_a_group_is_spread_evenly_over_the_bracket(count, advance):
    rng, bots = Random(count), count * advance
    shape = bracket(bots, 2)
    for _ in range(3):
        groups = seeded_groups(count, advance, rng)
        seeds = groups_apart(groups, shape)
        for round, ties in enumerate(shape):
            seated = zip(seeds, paths(shape, bots), strict=True)
            counts = Counter((groups[seed], way[round]) for seed, way in seated)
            assert max(counts.values()) == -(-advance // len(ties))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize(("groups", "advance"), [(3, 2), (3, 4), (5, 3), (6, 2), (7, 3), (11, 2)])
def test_the_top_seeds_keep_their_byes_and_stay_apart(players, groups, advance):
    names = [f"bot{number}" for number in range(groups * 5)]
    stages = [Stage(Format.ROUND_ROBIN, 1, advance, groups), Stage(Format.KNOCKOUT, 1)]
    before, state = played_cup(stages, players, names, {}).stages
    seed = {row.bot: row.seed for row in state.standings}
    byes = sorted(seed[tie.bots[0]] for tie in state.rounds[0] if len(tie.bots) == 1)
    assert byes == list(range(1, len(byes) + 1))
    for ties in state.rounds:
        assert all(sum(seed[bot] <= len(ties) for bot in tie.bots) <= 1 for tie in ties)
    if players == 2:
        group = {row.bot: row.group for row in before.standings}
        assert all(len(set(map(group.get, t.bots))) == len(t.bots) for t in state.rounds[0])
