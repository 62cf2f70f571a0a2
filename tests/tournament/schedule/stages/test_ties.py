"""Level ties, tie-breaks and withdrawals, on results that are written out."""

from dataclasses import replace
from random import Random

import pytest
from testbed.cups import play_on, play_out, played_cup, seeding_of

from arena_tournament.model.cup import Decider, RankedBlock
from arena_tournament.model.stage import Format, Stage, StageRound
from arena_tournament.model.table import TableInRound
from arena_tournament.reporting.cups.tie_matches import deciding_match, likelihood
from arena_tournament.schedule.stages.cup import cup_of

KNOCKOUT = Stage(Format.KNOCKOUT, 1, third_place=True)
NAMES = list("zyxwvuts")
IN_ORDER = {name: -10_000 * place for place, name in enumerate(NAMES)}


def results_of(*tables, number=1):
    """Each is (the bots, each match's winner or "=" for a draw, and perhaps the extension)."""
    results = {}
    for bots, winners, *extension in tables:
        key = TableInRound(tuple(sorted(bots)), StageRound(1, number, *extension).round)
        ranks = [tuple(1 if won in (bot, "=") else 2 for bot in key.table) for won in winners]
        results[key] = {0: RankedBlock(ranks, b"")}
    return results


def cup_after(stage, seeds, *tables, players=2):
    return cup_of([stage], players, seeding_of(seeds), results_of(*tables))


def withdrawing(cup, *names, played=True):
    seeding = [
        replace(seed, withdrawn=True, version=seed.version if played else None)
        if seed.name in names
        else seed
        for seed in cup.seeding
    ]
    return cup_of([state.stage for state in cup.stages], cup.players, seeding, cup.results)


def unplayed(cup):
    return [table for table in cup.tables.values() if table.played < table.wanted]


def test_a_level_tie_gets_more_deals_until_one_bot_leads():
    stage, level = Stage(Format.KNOCKOUT, 10), ("za", "za" * 10)
    (more,) = unplayed(cup_after(stage, "za", level))
    assert (more.key.round, more.wanted) == (StageRound(1, 1, 1).round, 4)
    cup = cup_after(stage, "za", level, ("za", "za==", 1), ("za", "aaaz", 2))
    (tie,) = cup.stages[0].rounds[0]
    assert (cup.champion, tie.points, tie.decided_by) == ("a", (13, 15), Decider.EXTRA_DEALS)


@pytest.mark.parametrize(("cap", "extra"), [(None, 12), (0, 0), (4, 4), (100, 100)])
def test_a_tie_that_stays_level_goes_to_the_better_seed_at_the_cap(cap, extra):
    stage, tables = Stage(Format.KNOCKOUT, 12, extra_deals=cap), []
    while wanted := unplayed(cup := cup_after(stage, "za", *tables)):
        tables.append(("za", "=" * wanted[0].wanted, len(tables)))
    (tie,) = cup.stages[0].rounds[0]
    assert (cup.champion, tie.decided_by, tie.extra_matches) == ("z", Decider.SEED, 2 * extra)
    assert likelihood(cup, tie) == 0.5


def test_a_heat_plays_on_only_if_it_is_level_at_the_cut():
    stage = Stage(Format.KNOCKOUT, 1, advance=4)
    (heat,) = [tie.bots for tie in cup_after(stage, "abcdef", players=4).stages[0].rounds[0][2:]]
    assert heat == tuple("cdef")
    assert cup_after(stage, "abcdef", (heat, "effe"), players=4).over
    assert not cup_after(stage, "abcdef", (heat, "ffed"), players=4).over


def test_a_stand_in_scores_nothing_and_takes_nothing():
    stage = Stage(Format.KNOCKOUT, 1)
    cup = cup_after(stage, "abcd", ("bcd", "bbd"), players=3)
    tie = cup.stages[0].rounds[0][-1]
    assert (tie.bots, tie.stand_ins, tie.points) == (("c", "d"), ("b",), (1, 2))
    assert tie.advanced == ("d",)


@pytest.mark.parametrize(
    ("tables", "order", "tie_breaks"),
    [
        (["zy yy", "zx zz", "yx xx"], "zyx", [Decider.SEED, Decider.SEED, None]),
        (
            ["zy yy", "zx zz", "zw zz", "yx yx", "yw yw", "xw xx"],
            "yzxw",
            [Decider.HEAD_TO_HEAD, None, None, None],
        ),
        (
            ["zy zy", "zx zx", "zw zw", "yx yy", "yw ww", "xw ww"],
            "wyzx",
            [None, Decider.TIES_WON, None, None],
        ),
    ],
)
def test_a_level_group_shows_the_tie_break_that_decided(tables, order, tie_breaks):
    seeds = sorted(order, reverse=True)
    cup = cup_after(Stage(Format.ROUND_ROBIN, 1), seeds, *map(str.split, tables))
    rows = cup.stages[0].standings
    assert [(row.bot, row.tie_break) for row in rows] == list(zip(order, tie_breaks, strict=True))


def test_level_swiss_scores_go_by_opponents_and_then_by_the_share_of_points():
    results = results_of(("zx", "zzzx"), ("yw", "yyyy")) | results_of(
        ("zy", "zzzy"), ("xw", "wwwx"), number=2
    )
    cup = cup_of([Stage(Format.SWISS, 2, rounds=2)], 2, seeding_of("zyxw"), results)
    rows = [(row.bot, row.points, row.opponents, row.tie_break) for row in cup.stages[0].standings]
    assert rows[1:3] == [("y", 1, 3, Decider.OPPONENTS), ("w", 1, 1, None)]
    cup = cup_after(Stage(Format.SWISS, 2, rounds=1), "zyxw", ("zx", "zzzx"), ("yw", "yyyy"))
    assert (cup.champion, cup.stages[0].standings[0].tie_break) == ("y", Decider.SHARE)


def test_the_deciding_match_is_the_one_that_put_the_winner_out_of_reach():
    cup = cup_after(Stage(Format.KNOCKOUT, 4), "za", ("za", "azaazaaz"))
    assert deciding_match(cup, cup.stages[0].rounds[0][0]) == 6


def test_the_likelihood_says_how_often_the_stronger_bot_won():
    rng, claimed, right = Random(1), [], []
    for number in range(1500):
        names, gap = [f"a{number}", f"b{number}"], rng.uniform(-250, 250)
        cup = played_cup([Stage(Format.KNOCKOUT, 20)], 2, names, {names[0]: gap})
        if (sure := likelihood(cup, cup.stages[0].rounds[0][0])) < 0.95:
            claimed.append(sure)
            right.append((cup.champion == names[0]) == (gap > 0))
    assert len(claimed) > 500
    assert sum(right) / len(right) == pytest.approx(sum(claimed) / len(claimed), abs=0.04)


def test_a_bot_that_never_played_gives_a_walkover():
    cup = withdrawing(cup_after(KNOCKOUT, NAMES), "z", played=False)
    tie = cup.stages[0].rounds[0][0]
    assert (tie.bots, tie.advanced, tie.decided_by) == (("z", "s"), ("s",), Decider.WALKOVER)
    cup = play_out(cup, IN_ORDER)
    assert (cup.champion, "z" in cup.places) == ("y", False)


def test_finished_rounds_stand_and_the_next_tie_is_a_walkover():
    first_round = play_on(cup_after(KNOCKOUT, NAMES), IN_ORDER)
    cup = withdrawing(first_round, "z")
    assert cup.stages[0].rounds[0] == first_round.stages[0].rounds[0]
    assert cup.stages[0].rounds[1][0].decided_by is Decider.WALKOVER
    assert list(play_out(cup, IN_ORDER).places)[:3] == ["y", "w", "x"]


def test_a_withdrawn_champion_forfeits_the_final_and_a_loser_changes_nothing():
    whole = played_cup([KNOCKOUT], 2, NAMES, IN_ORDER)
    cup = withdrawing(whole, "z")
    assert (cup.champion, unplayed(cup)) == ("y", [])
    assert withdrawing(whole, "s").stages[0].rounds == whole.stages[0].rounds


def test_a_bot_that_leaves_its_group_unfinished_forfeits_all_of_it():
    stages = [Stage(Format.ROUND_ROBIN, 1, 2), KNOCKOUT]
    cup = cup_of(stages, 2, seeding_of("zyx"), results_of(("zy", "yy"), ("yx", "yx")))
    group, _ = withdrawing(cup, "z").stages
    assert [(row.bot, row.points) for row in group.standings] == [("y", 1), ("x", 1), ("z", 0)]
    assert group.over


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_whoever_is_withdrawn_and_when_the_stages_end_and_it_is_not_champion(players):
    rng = Random(players)
    for _ in range(25):
        names = [f"bot{number}" for number in range(rng.randint(2 * players, 14))]
        stages = [
            Stage(Format.ROUND_ROBIN, 1, players, 2),
            Stage(Format.SWISS, 1, rounds=2),
            KNOCKOUT,
        ]
        stages = [stage for stage in stages if rng.random() < 0.6] or [KNOCKOUT]
        cup, rounds = cup_of(stages, players, seeding_of(names), {}), rng.randrange(5)
        for _ in range(rounds):
            cup = play_on(cup, {})
        gone = rng.sample(names, rng.randint(1, len(names)))
        cup = play_out(withdrawing(cup, *gone, played=bool(rounds)), {})
        assert cup.coming_matches == 0
        assert not set(gone) & {*cup.places, *(b for key in cup.tables for b in key.table)}
        if len(names) - len(gone) >= players:
            assert sorted(cup.places) == sorted(set(names) - set(gone))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_best_two_of_sixteen_meet_in_the_final_whatever_the_draw(players):
    elo = {f"bot{number}": -150 * number for number in range(16)}
    first = Stage(Format.ROUND_ROBIN, 20, 8) if players == 2 else Stage(Format.SWISS, 10, rounds=6)
    for draw in range(3):
        names = Random(draw).sample(list(elo), 16)
        cup = played_cup([first, Stage(Format.KNOCKOUT, 50)], players, names, elo)
        assert cup.stages[-1].rounds[-1][0].order[:2] == ("bot0", "bot1")
