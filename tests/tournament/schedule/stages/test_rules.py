"""The rules of each format, for every size of field and of table."""

from collections import Counter
from itertools import combinations, pairwise
from math import comb
from random import Random

import pytest
from testbed.cups import play_on, played_cup, seeding_of

from arena_tournament.model.cup import Decider
from arena_tournament.model.stage import Format, Stage
from arena_tournament.schedule.stages.cup import cup_of
from arena_tournament.schedule.stages.outline import outlines

#: Every small field is tried at every table, and the larger ones take the tables in turn.
#: Above 66 bots they are a sample.
FIELDS = [
    pytest.param(players, sizes, marks=marks, id=f"{players} seats, {sizes[0]} to {sizes[-1]} bots")
    for players in (2, 3, 4, 5)
    for sizes, marks in (
        (range(players, 19), ()),
        ([*range(17 + players, 67, 4), *range(57 + 8 * players, 200, 32), 200], pytest.mark.slow),
    )
]
pytestmark = pytest.mark.parametrize(("players", "sizes"), FIELDS)


def field_of(size):
    """Names in the order of their seeds, which is not the alphabet's."""
    return [f"bot{number}" for number in Random(size).sample(range(1000), size)]


def in_order(names):
    """Strengths so far apart that the better seed always wins."""
    return {name: -10_000 * place for place, name in enumerate(names)}


def all_ties(state):
    return [tie for ties in state.rounds for tie in ties]


def check_whole(cup, names):
    assert cup.over
    assert cup.coming_matches == 0
    assert sorted(cup.places) == sorted(names)
    assert [bot for bot, place in cup.places.items() if place == 1] == [cup.champion]
    for key, wanted, played in cup.tables.values():
        assert len(set(key.table)) == cup.players
        assert played == wanted > 0
        assert wanted % cup.players == 0, "whole rotations"
    for tie in (tie for state in cup.stages for tie in all_ties(state)):
        assert sum(tie.points) == tie.matches * comb(len(tie.bots), 2)


def test_groups_are_filled_in_snake_order_and_all_in_one_meet(players, sizes):
    for size in sizes:
        names, groups = field_of(size), max(1, size // (players + size % 2))
        cup = played_cup([Stage(Format.ROUND_ROBIN, 1, 1, groups)], players, names, {})
        check_whole(cup, names)
        (state,) = cup.stages
        forth = list(range(groups))
        lanes = ((forth + forth[::-1]) * size)[:size]
        for lane, rows in enumerate(state.groups):
            members = [name for name, one in zip(names, lanes, strict=True) if one == lane]
            assert sorted(row.bot for row in rows) == sorted(members)
            ties = [tie for tie in all_ties(state) if tie.group == rows[0].group]
            assert [tie.bots for tie in ties] == list(combinations(members, players))
            for row in rows:
                assert row.points == sum(t.points_of(row.bot) for t in ties if row.bot in t.bots)
            for upper, lower in pairwise(rows):
                assert upper.points >= lower.points
                assert (upper.tie_break is not None) == (upper.points == lower.points)
            assert [row.advanced for row in rows] == [True] + [False] * (len(rows) - 1)
        assert [row.place for row in state.standings[:groups]] == [1] * groups


def test_a_swiss_round_seats_everyone_once_and_nobody_has_two_byes(players, sizes):
    for size in sizes:
        names, rounds = field_of(size), min(4, size - 1)
        cup = played_cup([Stage(Format.SWISS, 1, rounds=rounds)], players, names, {})
        check_whole(cup, names)
        (state,) = cup.stages
        assert len(state.rounds) == rounds
        for ties in state.rounds:
            assert sorted(bot for tie in ties for bot in tie.bots) == sorted(names)
            heats = [len(tie.bots) for tie in ties]
            assert len(heats) == -(-size // players)
            assert max(heats) - min(heats) <= 1
        byes = Counter(tie.bots for tie in all_ties(state) if len(tie.bots) == 1)
        assert list(byes.values()) == [1] * (rounds if players == 2 and size % 2 else 0)
        met = Counter(frozenset(two) for t in all_ties(state) for two in combinations(t.bots, 2))
        # From this size on, a seating without a rematch always exists.
        if size >= players * ((players - 1) * (rounds - 1) + 1):
            assert set(met.values()) == {1}, size
        assert all(upper.points >= lower.points for upper, lower in pairwise(state.standings))


def test_a_knockout_advances_the_better_half_and_gives_its_byes_to_the_top_seeds(players, sizes):
    for size in sizes:
        names = field_of(size)
        cup = played_cup([Stage(Format.KNOCKOUT, 1, third_place=True)], players, names, {})
        check_whole(cup, names)
        (state,) = cup.stages
        left = names
        for ties in state.rounds:
            ties = [tie for tie in ties if not tie.third_place]
            assert sorted(bot for tie in ties for bot in tie.bots) == sorted(left)
            for tie in (tie for tie in ties if len(tie.bots) > 1):
                is_final = len(ties) == 1
                assert len(tie.advanced) == (1 if is_final else players // 2)
                assert len(tie.bots) + len(tie.stand_ins) == players
                assert not (tie.stand_ins and is_final)
                out = [tie.points_of(bot) for bot in tie.bots if bot not in tie.advanced]
                assert min(map(tie.points_of, tie.advanced)) >= max(out)
            left = [bot for tie in ties for bot in tie.advanced]
        assert left == [cup.champion]
        byes = [tie.bots[0] for tie in state.rounds[0] if tie.decided_by is Decider.BYE]
        assert sorted(byes) == sorted(names[: len(byes)])
        assert list(cup.places.values())[:3] == [1, 2, 3][:size]
        assert sum(tie.third_place for tie in all_ties(state)) == (players == 2 and size > 3)


def test_the_top_seeds_of_a_knockout_meet_last(players, sizes):
    for size in sizes:
        names = field_of(size)
        cup = played_cup([Stage(Format.KNOCKOUT, 1)], players, names, in_order(names))
        for ties in cup.stages[0].rounds:
            seated = sorted(names.index(bot) for tie in ties for bot in tie.bots)
            assert seated == list(range(len(seated))), "no seed is put out by a better one early"
            assert sorted(names.index(tie.order[0]) for tie in ties) == list(range(len(ties)))
        assert cup.champion == names[0]


def test_each_stage_takes_those_who_went_on_and_is_as_large_as_foretold(players, sizes):
    for size in sizes[::3]:
        names, groups = field_of(size), max(1, size // (players + 1))
        advance = players if groups < players else players // 2 + 1
        stages = [
            Stage(Format.ROUND_ROBIN, 1, advance, groups),
            Stage(Format.SWISS, 2, max(players, groups * advance * 3 // 4), rounds=2),
            Stage(Format.KNOCKOUT, 1, third_place=True, extra_deals=0),
        ]
        foretold = sum(one.matches for one in outlines(stages, size, players))
        cup = cup_of(stages, players, seeding_of(names), {})
        while not cup.over:
            assert (cup.planned_matches, cup.champion, cup.places) == (foretold, None, {})
            cup = play_on(cup, {})
        check_whole(cup, names)
        assert cup.planned_matches == foretold
        for before, after in pairwise(cup.stages):
            seeded = [row.bot for row in sorted(after.standings, key=lambda row: row.seed)]
            assert seeded == [row.bot for row in before.standings if row.advanced]
            out = [cup.places[row.bot] for row in before.standings if not row.advanced]
            assert out == list(range(after.size + 1, before.size + 1))
