import re

import pytest

from arena_tournament.authoring.compare.report import as_text, sentence, status_line
from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.ratings.sequential import Hypotheses, SequentialTest


def tally_of(*half_points):
    tally = Tally(("new", "base"), SequentialTest(Hypotheses()), len(half_points))
    for pair in half_points:
        tally.test.add(pair)
    return tally


@pytest.mark.parametrize("pair", range(5))
def test_two_matches_measure_nothing(pair):
    for text in (sentence(tally_of(pair)), status_line(tally_of(pair))):
        assert "no measure of the gap" in text
        assert "Elo" not in text


@pytest.mark.parametrize("pairs", [2, 3])
def test_a_short_sweep_does_not_rule_out_equal_bots(pairs):
    assert re.search(r": \+[\d.]+ Elo or less \(a sweep", sentence(tally_of(*[0] * pairs)))
    assert re.search(r": -[\d.]+ Elo or more \(a sweep", sentence(tally_of(*[4] * pairs)))


def test_a_near_sweep_gives_both_ends():
    text = sentence(tally_of(2, *[4] * 20))
    found = re.search(r": (\S+) Elo \(95% interval (\S+) to (\S+)\)", text)
    elo, lower, upper = map(float, found.groups())
    assert 0 < lower < elo < 2 * elo - lower < upper


def test_deaths_that_cost_no_match_are_counted():
    tally = tally_of(2, 2)
    assert "Deaths" not in as_text(tally)
    tally.uncharged_deaths["base"] = 3
    assert "Deaths   3 by base in a batch" in as_text(tally)
