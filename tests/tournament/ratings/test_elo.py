import math

import choix
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from arena_tournament.model.errors import InputError
from arena_tournament.ratings import elo, scatter
from arena_tournament.ratings import matches as matches_module
from arena_tournament.ratings.elo import ELO_A_UNIT, rate_matches
from arena_tournament.ratings.matches import Matches
from arena_tournament.ratings.student import t_95, t_below


def fit(results, deals=None, **options):
    """Each result is a dict of ranks, or a string of one-letter names from first to last."""
    results = [{n: r for r, n in enumerate(m)} if isinstance(m, str) else m for m in results]
    deals = deals or range(len(results))
    names = list(dict.fromkeys(name for match in results for name in match))
    groups = []
    for size in {len(match) for match in results}:
        rows = [
            ([names.index(name) for name in match], list(match.values()), deal)
            for match, deal in zip(results, deals, strict=True)
            if len(match) == size
        ]
        groups.append(Matches(*map(np.array, zip(*rows, strict=True))))
    return names, rate_matches(names, groups, **options)


def rate(results, deals=None, **options):
    names, ratings = fit(results, deals, **options)
    return {names[row.bot]: row for row in ratings.ranked}


def intervals(results, deals=None, **options):
    names, ratings = fit(results, deals, **options)
    return {name: ratings.interval(bot) for bot, name in enumerate(names)}


def bounds(ratings):
    return {name: rating.bound for name, rating in ratings.items() if rating.bound}


def test_without_a_prior_the_fit_is_that_of_choix():
    rng = np.random.default_rng(1)
    strength = rng.normal(size=12)
    orders = []
    for _ in range(300):
        table = rng.choice(12, 4, replace=False)
        orders.append(table[np.argsort(-strength[table] - rng.gumbel(size=4))].tolist())
    pairs = [(a, b) for order in orders for n, a in enumerate(order) for b in order[n + 1 :]]
    expected = choix.ilsr_pairwise(12, pairs, tol=1e-10)
    ratings = rate([{f"{bot}": rank for rank, bot in enumerate(o)} for o in orders], prior=0)
    assert [ratings[f"{bot}"].elo for bot in range(12)] == pytest.approx(
        1500 + ELO_A_UNIT * (expected - expected.mean()), abs=1e-4
    )


def test_a_duel_has_the_textbook_gap_and_interval():
    a = rate(["ab"] * 75 + ["ba"] * 25, prior=0, anchor=("b", 0))["a"]
    assert a.elo == pytest.approx(400 * math.log10(3))
    assert a.error == pytest.approx(stats.t.ppf(0.975, 99) * ELO_A_UNIT / (99 * 0.75 * 0.25) ** 0.5)


def test_the_prior_is_one_draw_in_a_duel():
    assert rate(["ab"] * 10, anchor=("b", 0))["a"].elo == pytest.approx(400 * math.log10(21))


@pytest.mark.parametrize("matches", [6, 7, 13, 15, 20, 100])
def test_exact_coverage_of_lopsided_duels(matches):
    """Over every number of losses that can occur."""
    losses = np.arange(min(matches, 15) + 1)
    duels = [intervals(["ab"] * (matches - n) + ["ba"] * n, anchor=("b", 0))["a"] for n in losses]
    for truth in range(300, 1600, 5):
        chances = stats.binom.pmf(losses, matches, 1 / (1 + 10 ** (truth / 400)))
        assert chances @ [a.lower is not None and a.lower > truth for a in duels] <= 0.025
        assert chances @ [a.upper is not None and a.upper < truth for a in duels] <= 0.08


def test_a_near_sweep_is_widened_on_its_far_side_only():
    rng = np.random.default_rng(0)
    races = ["".join(rng.permutation(list("bcdefghijklmnopqrst"))) for _ in range(22)]
    season = [r[:n] + "a" + r[n:] for r, n in zip(races, [0] * 19 + [1, 2, 4], strict=True)]
    for results, side in ((season, 1), ([race[::-1] for race in season], -1)):
        a, ends = rate(results)["a"], intervals(results)["a"]
        near, far = ends[::side]
        assert side * (near - 1500) > 300
        assert far == pytest.approx(a.elo + side * a.error, abs=1)


def test_an_ordinary_interval_is_the_error_to_either_side():
    results = ["abc", "bca", "acb", "cab"] * 5
    for options in ({}, {"anchor": ("c", 1000)}):
        for name, row in rate(results, **options).items():
            ends = intervals(results, **options)[name]
            assert ends == pytest.approx((row.elo - row.error, row.elo + row.error))


def test_a_sweep_has_one_end_which_a_few_matches_leave_below_the_opponent():
    few, many = (intervals(["ab"] * n, anchor=("b", 0))["a"] for n in (3, 50))
    assert few.upper is many.upper is None
    assert few.lower < 0 < 250 < many.lower
    assert intervals(["ab"] * 50)["b"].lower is None
    assert intervals(["ab", "ab"], deals=[7, 7])["a"] == (None, None)


def test_an_anchor_that_lost_everything_limits_nobody_from_above():
    ends = intervals(["abz", "baz"] * 9, anchor=("z", 0))
    assert (ends["a"].upper, ends["b"].upper, ends["z"]) == (None, None, (0, 0))


def test_copies_of_a_match_within_its_deal_add_no_certainty():
    results = ["abc", "bca", "acb", "cab", "abc", "bac"] * 5
    once = rate(results, prior=0)
    thrice = rate(results * 3, deals=[*range(30)] * 3, prior=0)
    assert thrice["a"].error == pytest.approx(once["a"].error)
    assert rate(results * 3, prior=0)["a"].error < 0.6 * once["a"].error


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.dictionaries(st.sampled_from("abcdefg"), st.integers(1, 3), min_size=2, max_size=5),
            st.integers(0, 9),
        ),
        min_size=1,
        max_size=25,
    ),
    st.randoms(use_true_random=False),
)
def test_order_and_names_change_nothing(dealt, rng):
    before = rate(*zip(*dealt, strict=True))
    renamed = dict(zip("abcdefg", rng.sample("tuvwxyz", 7), strict=True))
    shuffled = [
        ({renamed[name]: match[name] for name in rng.sample(list(match), len(match))}, 99 - deal)
        for match, deal in rng.sample(dealt, len(dealt))
    ]
    after = rate(*zip(*shuffled, strict=True))
    for name, rating in before.items():
        assert math.isfinite(rating.elo)
        assert after[renamed[name]][1:4] == pytest.approx(rating[1:4], abs=1e-6)


def test_working_in_parts_changes_nothing(monkeypatch):
    results, deals = ["abc", "cb", "ba", "dca", "ad", "bd"] * 6, [n % 7 for n in range(36)]
    whole = rate(results, deals)
    monkeypatch.setattr(matches_module, "SEATS_AT_ONCE", 5)
    monkeypatch.setattr(scatter, "SEATS_AT_ONCE", 5)
    monkeypatch.setattr(scatter, "_PRODUCTS_AT_ONCE", 3)
    for name, rating in rate(results, deals).items():
        assert rating == pytest.approx(whole[name])


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (["ab"] * 9, {"a": "lower", "b": "upper"}),
        (["abc"] * 9, {"a": "lower", "c": "upper"}),
        (["abcz", "bcaz", "cabz"], {"z": "upper"}),
        (["abcd", "badc"], {"a": "lower", "b": "lower", "c": "upper", "d": "upper"}),
        (["xyabc", "xycba"], {"x": "lower", "y": "lower"}),
        (["ab"] * 9 + [{"a": 1, "b": 1}], {}),
    ],
)
def test_bounds(results, expected):
    ratings = rate(results)
    assert bounds(ratings) == expected
    assert all(math.isfinite(r.elo) and 0 < r.error < math.inf for r in ratings.values())


def test_without_a_prior_a_sweep_is_refused_by_name():
    with pytest.raises(InputError, match="rating of z is infinite"):
        rate(["abcz", "cbaz"], prior=0)


def test_all_draws_are_level_but_not_certain():
    for rating in rate([{"a": 1, "b": 1, "c": 1}] * 10).values():
        assert (rating.elo, rating.bound) == (1500, None)
        assert rating.error > 1


def test_one_deal_gives_no_interval():
    assert [rating.error for rating in rate(["ab", "ba"], deals=[7, 7]).values()] == [None, None]


def test_groups_that_never_met_are_rated_apart():
    large, small = ["abc", "bca", "acb"], ["xy", "xy", "yx"]
    ratings = rate(small + large, anchor=("y", 1000))
    assert [(name, r.pool) for name, r in ratings.items()][2:] == [("c", 0), ("x", 1), ("y", 1)]
    assert ratings["a"][1:3] == pytest.approx(rate(large)["a"][1:3])
    assert ratings["y"][1:3] == (1000, 0)


@pytest.mark.parametrize("prior", [1e-4, 1, 1e6])
def test_a_long_ladder_of_sweeps_settles(prior):
    results = [{f"{n:02}": 1, f"{n + 1:02}": 2} for n in range(60)] * 20
    ratings = rate(results, prior=prior)
    assert list(ratings) == sorted(ratings)
    step = 400 * math.log10((20 + prior / 4) / (prior / 4))
    assert ratings["30"].elo - ratings["31"].elo == pytest.approx(step, rel=1e-4)


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 9, 30, 200, 201, 10**6])
def test_students_t_is_that_of_scipy(degrees):
    assert t_95(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), abs=1e-4)
    for t in (-3, 0, 0.4, 2.5):
        assert t_below(t, degrees) == pytest.approx(stats.t.cdf(t, degrees), abs=1e-5)


def crowd(players, games, seed=0):
    """Duels and a few tables of four among players of whom some play far more than others."""
    rng = np.random.default_rng(seed)
    strength, zeal = rng.normal(size=players), rng.lognormal(sigma=1.3, size=players)
    tables = [
        rng.choice(players, 2 if game % 10 else 4, replace=False, p=zeal / zeal.sum())
        for game in range(games)
    ]
    return [
        dict(zip(map(str, table), -strength[table] - rng.gumbel(size=len(table)), strict=True))
        for table in tables
    ]


@pytest.mark.parametrize("anchored", [False, True])
def test_a_large_pool_is_rated_as_a_small_one_would_be(monkeypatch, anchored):
    results = [*crowd(300, 2500), "xy", "yx", "xy"]
    busiest = max(rate(results).values(), key=lambda row: -(row.error or math.inf)).bot
    options = {"anchor": (fit(results)[0][busiest], 0)} if anchored else {}
    _, exact = fit(results, **options)
    monkeypatch.setattr(elo, "MOST_IN_A_SQUARE", 100)
    _, sampled = fit(results, **options)
    assert sampled.points.size == 0
    assert {row.bound for row in exact.ranked} == {"lower", "upper", None}
    ratios = []
    for ours, right in zip(sampled.ranked, exact.ranked, strict=True):
        assert ours._replace(error=0) == pytest.approx(right._replace(error=0), abs=1e-4)
        ends = zip(sampled.interval(ours.bot), exact.interval(ours.bot), strict=True)
        for end, right_end in ends:
            assert (end is None) == (right_end is None)
            if end is not None and right.error:
                ratios.append((end - ours.elo) / (right_end - right.elo))
    assert np.mean(ratios) == pytest.approx(1, abs=0.03)
    assert np.quantile(np.abs(np.array(ratios) - 1), 0.9) < 0.12
