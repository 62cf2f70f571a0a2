"""Swiss rounds against every pairing that could have been made."""

from itertools import combinations
from random import Random

import pytest

from arena_tournament.schedule.stages.swiss_heats import swiss_heats
from arena_tournament.schedule.stages.swiss_pairs import Entrant, swiss_pairs


def seatings(places, sizes):
    if not places:
        yield []
    for size in set(sizes) if places else ():
        others = list(sizes)
        others.remove(size)
        for mates in combinations(places[1:], size - 1):
            rest = [place for place in places[1:] if place not in mates]
            yield from ([(places[0], *mates), *more] for more in seatings(rest, others))


def flaws(entrants, heats):
    """Counts second byes, rematches and the gaps between scores, which matter in this order."""
    pairs = [two for heat in heats for two in combinations(heat, 2)]
    byes = [entrants[heat[0]] for heat in heats if len(heat) == 1]
    gaps = [entrants[a].score - entrants[b].score for a, b in pairs]
    gaps += [bye.score - entrants[-1].score for bye in byes]
    rematches = sum(entrants[a].met.count(b) for a, b in pairs)
    return sum(bye.byes for bye in byes), rematches, sum(gap * gap for gap in gaps)


def swiss_rounds(bots, rounds, seat):
    """Yields each round's entrants and heats, with random results."""
    rng, scores, byes = Random(bots), [0] * bots, [0] * bots
    met = [[] for _ in range(bots)]
    for _ in range(rounds):
        order = sorted(range(bots), key=lambda bot: -scores[bot])
        place_of = {bot: place for place, bot in enumerate(order)}
        entrants = tuple(
            Entrant(scores[bot], byes[bot], tuple(map(place_of.get, met[bot]))) for bot in order
        )
        heats = seat(entrants)
        yield entrants, heats
        for heat in heats:
            seated = rng.sample([order[place] for place in heat], len(heat))
            for points, bot in enumerate(seated):
                scores[bot] += 2 * points or 2 * (len(heat) == 1)
                byes[bot] += len(heat) == 1
                met[bot] += [other for other in seated if other != bot]


@pytest.mark.parametrize("bots", range(2, 11))
def test_no_pairing_of_a_small_field_is_better(bots):
    sizes = [2] * (bots // 2) + [1] * (bots % 2)
    every = list(seatings(list(range(bots)), sizes))
    for entrants, pairs in swiss_rounds(bots, bots, swiss_pairs):
        assert flaws(entrants, pairs) == min(flaws(entrants, other) for other in every)


@pytest.mark.parametrize("bots", [77, pytest.param(200, marks=pytest.mark.slow)])
def test_offering_only_near_opponents_loses_nothing(bots):
    for entrants, pairs in swiss_rounds(bots, 9, swiss_pairs):
        assert flaws(entrants, pairs) == flaws(entrants, swiss_pairs(entrants, bots))


def test_opponents_are_sought_further_away_when_all_the_near_ones_were_met():
    near = range(1, 8)
    entrants = [Entrant(20 - place, 0, (0,) * (place in near)) for place in range(12)]
    entrants[0] = Entrant(20, 0, tuple(near))
    assert (0, 8) in swiss_pairs(tuple(entrants), 2)


def test_the_upper_half_meets_the_lower_and_the_last_seed_has_the_bye():
    assert swiss_pairs((Entrant(0, 0, ()),) * 7) == [(0, 3), (1, 4), (2, 5), (6,)]
    assert swiss_pairs((Entrant(0, 0, ()),) * 200) == [(n, n + 100) for n in range(100)]


@pytest.mark.parametrize(("players", "bots"), [(3, 5), (3, 7), (3, 8), (3, 9), (3, 10), (4, 10)])
def test_heats_have_a_rematch_only_where_every_seating_has_one(players, bots):
    for entrants, heats in swiss_rounds(bots, 4, lambda field: swiss_heats(field, players)):
        every = seatings(list(range(bots)), list(map(len, heats)))
        if flaws(entrants, heats)[1]:
            assert all(flaws(entrants, other)[1] for other in every)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_the_second_round_of_heats_seats_equal_scores_together(players):
    _, (entrants, heats) = swiss_rounds(players**3, 2, lambda field: swiss_heats(field, players))
    assert flaws(entrants, heats) == (0, 0, 0)
