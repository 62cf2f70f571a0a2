"""Short runs of the simulations in testbed/. Their limits allow for the noise of so few runs."""

import pytest
from testbed.coverage import HARD, ORDINARY, measure_coverage
from testbed.error_rates import SHAPES, run_tests, with_gain

from arena_tournament.ratings.sequential import Hypotheses


def coverage_of(scenario):
    return measure_coverage(scenario, leagues=1000 // scenario.bots)


@pytest.mark.parametrize("scenario", ORDINARY, ids=lambda scenario: scenario.name)
def test_intervals_cover_95_percent(scenario):
    coverage = coverage_of(scenario)
    covered = coverage.ratings.covered, coverage.gaps.covered, coverage.within_error
    assert covered == pytest.approx((0.95, 0.95, 0.95), abs=0.025)
    assert (*coverage.ratings, *coverage.gaps) == pytest.approx((0.025,) * 4, abs=0.02)


@pytest.mark.parametrize("scenario", HARD, ids=lambda scenario: scenario.name)
def test_intervals_hold_in_hard_cases(scenario):
    coverage = coverage_of(scenario)
    assert min(coverage.ratings.covered, coverage.gaps.covered, coverage.within_error) >= 0.92
    assert max(*coverage.ratings, *coverage.gaps) <= 0.05
    assert max(coverage.strongest) <= 0.06


@pytest.mark.parametrize("model", ["logistic", "normalized"])
def test_the_sequential_test_keeps_its_error_rates(model):
    hypotheses = Hypotheses(0, 60, alpha=0.05, beta=0.2, model=model)
    null, gain = (
        run_tests(hypotheses, with_gain(SHAPES["no draws"], elo, model), 300) for elo in (0, 60)
    )
    assert 0.02 <= null.passed <= 0.07
    assert 0.12 <= 1 - gain.passed <= 0.24
