"""The search and its check, on simulated bots. `make simulate` runs many more of them."""

import pytest
from testbed.tuning import LANDSCAPES, NO_EFFECT, simulate

from arena_tournament.authoring.tuning.rounds import ANSWER, OPPONENT, START, Rounds, Verdict
from arena_tournament.authoring.tuning.spsa import Score, Spsa
from arena_tournament.model.parameter import Parameter

GREED = (Parameter("greed", 0.5, 0.5, 0, 2),)
EVEN = [1, 0, 2, 0, 1]


@pytest.mark.parametrize("name", ["a smooth hill, 200 Elo lost", "a sharp peak"])
def test_it_recovers_most_of_what_was_lost(name):
    runs = [simulate(LANDSCAPES[name], 20_000, seed) for seed in range(10)]
    assert sum(run.gained >= 0.8 * 200 and run.claimed for run in runs) >= 8


def test_it_seldom_claims_a_gain_where_there_is_none():
    assert sum(simulate(NO_EFFECT, 1000, seed).claimed for seed in range(100)) <= 10


@pytest.mark.parametrize("has_opponent", [False, True])
@pytest.mark.parametrize("matches", [40, 41, 59, 333, 20_000, 10_000_000])
def test_it_spends_nearly_all_its_matches_and_no_more(matches, has_opponent):
    rounds = Rounds(GREED, matches, has_opponent, b"")
    while round := rounds.next_round():
        assert round.deals > 0
        # So that the search moves, the greater value wins.
        won = {m: round.bots[m[0]] > GREED for m in round.meetings}
        rounds.take(round, {m: EVEN if round.is_check else [1, 0, 0, 0, 9 * won[m]] for m in won})
    assert matches - 6 < rounds.matches <= matches
    assert rounds.checked_matches


def test_more_matches_go_on_from_the_same_rounds():
    fewer, more = (Rounds(GREED, matches, False, b"").sizes for matches in (5000, 20_000))
    assert fewer[:-1] == more[: len(fewer) - 1]


@pytest.mark.parametrize(("most", "best"), [(1, 1), (2, 1), (5, 4), (5, 0)])
def test_it_settles_on_the_best_of_a_few_whole_numbers(most, best):
    search = Spsa((Parameter("depth", 0, most * (best == 0), 0, most),), b"")
    for _ in range(15):
        values = [parameter.value for (parameter,) in search.variants()]
        assert all(type(value) is int and 0 <= value <= most for value in values)
        search.take([Score(70 - 10 * abs(value - best), 100) for value in values])
    assert search.estimate[0].value == best


def test_a_search_that_ends_where_it_began_claims_nothing():
    rounds = Rounds(GREED, 1000, False, b"")
    while round := rounds.next_round():
        assert not round.is_check
        rounds.take(round, dict.fromkeys(round.meetings, EVEN))
    assert (rounds.gain().elo, rounds.gain().verdict) == (0, Verdict.UNCLEAR)


def test_the_gain_against_an_opponent_is_a_difference_with_both_errors():
    rounds = Rounds(GREED, 40, True, b"")
    search = rounds.next_round()
    rounds.take(search, {m: [1, 0, 0, 0, 9 * (search.bots[m[0]] > GREED)] for m in search.meetings})
    ahead, behind = [100, 0, 400, 0, 400], [400, 0, 400, 0, 100]
    results = {(ANSWER, START): behind, (ANSWER, OPPONENT): ahead, (START, OPPONENT): behind}
    rounds.take(rounds.next_round(), results)
    own, against = rounds.gain(), rounds.gain_against_opponent()
    assert (own.verdict, against.verdict) == (Verdict.WORSE, Verdict.BETTER)
    assert (against.elo, against.error) == pytest.approx((-2 * own.elo, 2**0.5 * own.error))
