"""Simulates leagues of known strengths, and counts how often the intervals cover the truth.

A bot's showing in a match is its strength plus Gumbel noise, which makes every pair of seats follow
the Elo curve exactly, at any size of table.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arena_tournament.model.league import Board
from arena_tournament.ratings.elo import ELO_A_UNIT, MEAN_ELO, Interval, rate_matches
from arena_tournament.ratings.fit import expected_score
from arena_tournament.ratings.matches import Floats, Integers, Matches
from arena_tournament.schedule.tables import choose_tables


class Scenario(NamedTuple):
    name: str
    bots: int
    players: int
    #: For each table.
    deals: int
    #: From the weakest bot to the strongest, in Elo.
    spread: float = 300
    #: The share of matches whose luck is their deal's, and goes to the same seats in each rotation.
    seat_luck: float = 0
    #: Likewise, but it goes to the same bots.
    bot_luck: float = 0
    #: The share of duels between equals that are drawn.
    draws: float = 0
    #: Showings are rounded to this, which ties some. The truth is then known only for equal bots.
    rounding: float = 0
    tables: int | None = None
    gauntlet: bool = False
    #: What the strongest bot has on top of the spread, in Elo.
    dominance: float = 0
    #: Whether a deal is played in every rotation, and not once like a race.
    paired: bool = True


ORDINARY = (
    Scenario("2 players", 6, 2, 50),
    Scenario("3 players", 6, 3, 15),
    Scenario("4 players", 6, 4, 12),
    Scenario("5 players", 7, 5, 8),
    Scenario("2 players, paired deals", 6, 2, 50, seat_luck=0.85),
    Scenario("3 players, paired deals", 6, 3, 15, seat_luck=0.85),
    Scenario("5 players, paired deals", 7, 5, 8, seat_luck=0.85),
    Scenario("4 players, deals that suit one bot", 6, 4, 12, bot_luck=0.85),
    Scenario("2 players, 40% draws", 6, 2, 50, draws=0.4),
    Scenario("4 equal players, many ties", 6, 4, 12, spread=0, rounding=1.5),
    Scenario("two bots, paired deals", 2, 2, 200, spread=30, seat_luck=0.85),
    Scenario("gauntlet", 9, 2, 100, gauntlet=True),
    Scenario("sparse: 30 bots at 90 tables of 2", 30, 2, 20, tables=90),
    Scenario("sparse: 60 bots at 120 tables of 5", 60, 5, 5, tables=120),
)
HARD = (
    Scenario("lopsided: 1,200 Elo, 2 players", 6, 2, 50, spread=1200),
    Scenario("lopsided: 1,200 Elo, 4 players", 6, 4, 12, spread=1200),
    Scenario("lopsided: two bots, 600 Elo", 2, 2, 100, spread=600),
    Scenario("lopsided: 2,000 Elo, 3 players", 8, 3, 10, spread=2000),
    Scenario("nearly a sweep: two bots, 900 Elo, 50 matches", 2, 2, 25, spread=900),
    Scenario("nearly a sweep: 3 bots, 1,400 Elo, 20 matches a table", 3, 2, 10, spread=1400),
    Scenario("tables of 20: 500 Elo ahead, 22 races", 20, 20, 22, dominance=500, paired=False),
    Scenario("tables of 20: 700 Elo ahead, 22 races", 20, 20, 22, dominance=700, paired=False),
    Scenario("tables of 20: 900 Elo ahead, 22 races", 20, 20, 22, dominance=900, paired=False),
    Scenario("tables of 20: 700 Elo ahead, 100 races", 20, 20, 100, dominance=700, paired=False),
    Scenario("sparse: a ring of 12 bots", 12, 2, 20, tables=12),
    Scenario("tiny: 3 deals a table", 4, 2, 3),
    Scenario("tiny: one table of 5, 10 deals", 5, 5, 10, seat_luck=0.85),
)


class Misses(NamedTuple):
    """The shares of intervals whose lower end was above the truth, or upper end below it."""

    lower: float
    upper: float

    @property
    def covered(self) -> float:
        return 1 - self.lower - self.upper


class Coverage(NamedTuple):
    ratings: Misses
    #: Of the differences between bots that are next to each other in true strength.
    gaps: Misses
    #: Of the strongest bot's rating alone, which the others' would drown.
    strongest: Misses
    #: The share of ratings that were within their `error` of the truth.
    within_error: float


def measure_coverage(scenario: Scenario, leagues: int, seed: int = 0) -> Coverage:
    rng = np.random.default_rng(seed)
    names = tuple(f"{bot:03}" for bot in range(scenario.bots))
    gauntlet = (names[len(names) // 2],) if scenario.gauntlet else ()
    board = Board("", "", names, scenario.players, tables=scenario.tables, gauntlet=gauntlet)
    tables = np.array([[int(name) for name in table] for table in choose_tables(board)])
    truth = np.linspace(-scenario.spread / 2, scenario.spread / 2, scenario.bots)
    truth[-1] += scenario.dominance
    truth -= truth.mean()
    of_ratings, of_gaps, within_error = [], [], []
    for _ in range(leagues):
        ratings = rate_matches(names, [simulate(scenario, tables, truth / ELO_A_UNIT, rng)])
        for bot, elo in enumerate(MEAN_ELO + truth):
            of_ratings.append(_missed(ratings.interval(bot), elo))
        for weaker, stronger in pairwise(range(scenario.bots)):
            lead = truth[stronger] - truth[weaker]
            of_gaps.append(_missed(ratings.gap_interval(stronger, weaker), lead))
        for row in ratings.ranked:
            within_error.append(abs(row.elo - MEAN_ELO - truth[row.bot]) <= (row.error or 0))
    of_strongest = of_ratings[scenario.bots - 1 :: scenario.bots]
    ratings_missed, gaps_missed, strongest_missed = (
        Misses(*np.mean(missed, axis=0).tolist()) for missed in (of_ratings, of_gaps, of_strongest)
    )
    return Coverage(ratings_missed, gaps_missed, strongest_missed, float(np.mean(within_error)))


def _missed(interval: Interval, truth: float) -> tuple[bool, bool]:
    lower, upper = interval
    return lower is not None and truth < lower, upper is not None and truth > upper


def simulate(
    scenario: Scenario, tables: Integers, strength: Floats, rng: np.random.Generator
) -> Matches:
    players = scenario.players
    bases = rng.permuted(tables.repeat(scenario.deals, axis=0), axis=1)
    legs = players if scenario.paired else 1
    rotations = (np.arange(legs)[:, None] + np.arange(players)) % players
    bot = bases[:, rotations]
    deal_luck = rng.gumbel(size=bases.shape)
    source = rng.random((len(bases), legs, 1))
    luck = np.select(
        [source < scenario.seat_luck, source < scenario.seat_luck + scenario.bot_luck],
        [deal_luck[:, None, :], deal_luck[:, rotations]],
        rng.gumbel(size=bot.shape),
    ).reshape(-1, players)
    bot = bot.reshape(-1, players)
    rank = -(strength[bot] + luck)
    if scenario.rounding:
        rank = np.round(rank / scenario.rounding)
    if scenario.draws:
        # As many wins as losses become draws, so that the expected score stays what it was.
        p = expected_score(strength[bot[:, 0]] - strength[bot[:, 1]])
        needed = expected_score(luck[:, 1] - luck[:, 0])
        rank[np.abs(needed - p) < scenario.draws * np.minimum(p, 1 - p)] = 0
    return Matches(bot, rank, np.arange(len(bases)).repeat(legs))
