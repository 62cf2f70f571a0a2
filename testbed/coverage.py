"""Simulates leagues of known strengths, and counts how often the intervals cover the truth.

A bot's showing in a match is its strength plus Gumbel noise, which makes every pair of seats follow
the Elo curve exactly, at any size of table.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arena_tournament.model.league import Board
from arena_tournament.ratings.elo import ELO_A_UNIT, MEAN_ELO, rate_matches
from arena_tournament.ratings.fit import expected_score
from arena_tournament.ratings.matches import Floats, Integers, Matches
from arena_tournament.schedule.tables import choose_tables


class Scenario(NamedTuple):
    name: str
    bots: int
    players: int
    #: For each table. Each is played in every rotation.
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
    Scenario("sparse: a ring of 12 bots", 12, 2, 20, tables=12),
    Scenario("tiny: 3 deals a table", 4, 2, 3),
    Scenario("tiny: one table of 5, 10 deals", 5, 5, 10, seat_luck=0.85),
)


class Coverage(NamedTuple):
    ratings: float
    #: Of the differences between bots that are next to each other in true strength.
    gaps: float


def measure_coverage(scenario: Scenario, leagues: int, seed: int = 0) -> Coverage:
    rng = np.random.default_rng(seed)
    names = tuple(f"{bot:03}" for bot in range(scenario.bots))
    gauntlet = (names[len(names) // 2],) if scenario.gauntlet else ()
    board = Board("", "", names, scenario.players, tables=scenario.tables, gauntlet=gauntlet)
    tables = np.array([[int(name) for name in table] for table in choose_tables(board)])
    truth = np.linspace(-scenario.spread / 2, scenario.spread / 2, scenario.bots)
    ratings_covered, gaps_covered = [], []
    for _ in range(leagues):
        ratings = rate_matches(names, [simulate(scenario, tables, truth / ELO_A_UNIT, rng)])
        for bot, elo, error, _, _ in ratings.ranked:
            ratings_covered.append(abs(elo - MEAN_ELO - truth[bot]) <= (error or 0))
        for weaker, stronger in pairwise(range(scenario.bots)):
            lead, error, _ = ratings.gap(stronger, weaker)
            gaps_covered.append(abs(lead - truth[stronger] + truth[weaker]) <= (error or 0))
    return Coverage(float(np.mean(ratings_covered)), float(np.mean(gaps_covered)))


def simulate(
    scenario: Scenario, tables: Integers, strength: Floats, rng: np.random.Generator
) -> Matches:
    players = scenario.players
    bases = rng.permuted(tables.repeat(scenario.deals, axis=0), axis=1)
    rotations = (np.arange(players)[:, None] + np.arange(players)) % players
    bot = bases[:, rotations]
    deal_luck = rng.gumbel(size=bases.shape)
    source = rng.random((len(bases), players, 1))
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
    return Matches(bot, rank, np.arange(len(bases)).repeat(players))
