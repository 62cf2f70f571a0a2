import itertools
import json
import math

import pytest

from arena_tournament.model.errors import InputError
from arena_tournament.ratings.sequential import Hypotheses, SequentialTest
from support.reference import reference_file


def test_published_ratios():
    cases = json.loads(reference_file("ratings/expected.json").read_text())["sprt"]["cases"]
    assert cases
    for case in cases:
        hypotheses = Hypotheses(case["elo0"], case["elo1"], model=case["model"])
        assert hypotheses.log_likelihood_ratio(case["counts"]) == pytest.approx(
            case["expected_llr"], abs=0.01 if all(case["counts"]) else 0.03
        ), case["name"]


def test_with_only_won_and_lost_pairs_it_is_walds_test_of_a_coin():
    p = 1 / (1 + 10 ** (-20 / 400))
    expected = 560 * math.log(2 * p) + 440 * math.log(2 * (1 - p))
    assert Hypotheses().log_likelihood_ratio([440, 0, 0, 0, 560]) == pytest.approx(expected, 1e-3)


def test_bounds():
    assert Hypotheses().bounds == pytest.approx((-2.944, 2.944), abs=1e-3)
    assert Hypotheses(alpha=0.01, beta=0.2).bounds == pytest.approx((-1.599, 4.382), abs=1e-3)


@pytest.mark.parametrize("model", ["logistic", "normalized"])
def test_any_counts_give_a_ratio_that_mirrors(model):
    forward, backward = Hypotheses(0, 100, model=model), Hypotheses(-100, 0, model=model)
    for counts in itertools.product([0, 3, 10**5], repeat=5):
        mirrored = -backward.log_likelihood_ratio(counts[::-1])
        assert forward.log_likelihood_ratio(counts) == pytest.approx(mirrored, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("model", ["logistic", "normalized"])
@pytest.mark.parametrize(
    ("half_points", "verdict"), [(4, "stronger"), (2, "not_stronger"), (0, "not_stronger")]
)
def test_a_run_of_one_result_ends(model, half_points, verdict):
    test = SequentialTest(Hypotheses(model=model))
    while test.verdict == "undecided" and test.pairs < 2000:
        test.add(half_points)
    assert test.verdict == verdict


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"elo0": 20}, "must be below elo1"),
        ({"elo1": math.nan}, "must be within"),
        ({"elo1": 300, "model": "normalized"}, "within ±100"),
        ({"alpha": 5}, "^alpha is a rate"),
        ({"beta": 0}, "^beta is a rate"),
    ],
)
def test_senseless_hypotheses_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Hypotheses(**settings)
