"""Runs the ladder's scheduler on bots of known strength, beside pairing at random."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from arena_server.clock import Clocks
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.match import PackedBlock
from arena_tournament.model.table import Round
from arena_tournament.ratings.elo import DEFAULT_PRIOR, ELO_A_UNIT, MEAN_ELO, Ratings, rate_matches
from arena_tournament.ratings.matches import Floats, Integers, Matches
from arena_tournament.reporting.ladder_fit import LADDER_PRIOR
from arena_tournament.schedule.ladder import LadderScheduler
from arena_tournament.schedule.ladder_field import Field

BOARD = "simulated"


class SimulatedLadder:
    """A ladder of one board. A bot's showing in a match is its true Elo plus Gumbel noise."""

    def __init__(self, elos: Sequence[float], players: int = 2, seed: int = 0) -> None:
        self.elos = list(elos)
        #: By version, what it thinks in a match.
        self.seconds: dict[int, float] = {}
        #: The versions that fault in every match.
        self.crashing: set[int] = set()
        self.field = Field(players)
        for number in range(len(elos)):
            self.field.add(number)
        self.field.set_current(range(len(elos)))
        self.scheduler = LadderScheduler({BOARD: self.field}, self, 0)
        self.played: list[tuple[Sequence[int], Integers]] = []
        self.matches = 0
        self._conditions = Conditions(BOARD, BOARD, 1, players, {}, 1, 5, 0, False, False, "")
        self._rng = np.random.default_rng(seed)

    def block(self, board: str, table: Sequence[int], numbers: range, round: Round) -> Block:
        specs = tuple(LaunchSpec(str(n), board, (), None, Clocks(1, 5), 0, 0) for n in table)
        return Block(self._conditions, specs, b"", numbers, 1, round=round)

    def table_of(self, block: Block) -> list[int]:
        return list(map(int, block.slots))

    def ranks_of(self, block: Block, result: BlockResult) -> list[list[int]]:
        table = self.table_of(block)
        elos = np.tile([self.elos[number] for number in table], (len(block.numbers), 1))
        self.played.append((table, ranks := _ranks(elos, self._rng)))
        self.matches += len(ranks)
        return [*ranks.tolist()]

    def faults_of(self, block: Block, result: BlockResult) -> list[int]:
        return [len(block.numbers) * (number in self.crashing) for number in self.table_of(block)]

    def replace(self, old: int, elo: float) -> int:
        """Enters a new version in another's place, and returns its number."""
        self.elos.append(elo)
        self.field.add(new := len(self.elos) - 1, like=old)
        self.field.set_current(new if number == old else number for number in self.field.current)
        self.field.set_successors(self.field.successors | {old: new})
        return new

    def finish(self, block: Block) -> None:
        thinking = tuple(len(block.numbers) * self.seconds.get(n, 0) for n in self.table_of(block))
        packed = PackedBlock(len(block.numbers), b"", b"", b"")
        self.scheduler.take_result(block, BlockResult(packed, None, 0, thinking, 0, {}))

    def play(self, until: Callable[[], bool] = lambda: False, workers: int = 2) -> None:
        """Plays until the ladder rests, or the condition holds."""
        while not until():
            asked = [self.scheduler.next_block(workers) for _ in range(workers)]
            if not (blocks := [block for block in asked if isinstance(block, Block)]):
                return
            for block in blocks:
                self.finish(block)

    def ratings(self) -> Ratings:
        bots = np.concatenate([np.tile(table, (len(ranks), 1)) for table, ranks in self.played])
        ranks = np.concatenate([ranks for _, ranks in self.played])
        return _rated(len(self.elos), bots, ranks, LADDER_PRIOR)


class Comparison(NamedTuple):
    #: The share of random pairing's matches from which the ladder ranks as well.
    share: float
    #: The share of the ladder's intervals that held the truth.
    coverage: float
    #: The share of all pairs of bots that the ladder put in the wrong order.
    misordered: float
    matches_each: float


def compare_with_random(
    matches_each: int | None, ladders: int, bots: int = 100, spread: float = 300, players: int = 2
) -> Comparison:
    """Plays ladders to so many matches a bot, or to rest. `spread` is the Elos' deviation."""
    factors = np.array([1, 1.5, 2.25, 3.4])
    ours, theirs, covered, played = 0.0, np.zeros(len(factors)), 0.0, 0.0
    for seed in range(ladders):
        rng = np.random.default_rng([seed, 1])
        elos = rng.normal(0, spread, bots)
        elos += MEAN_ELO - elos.mean()
        ladder = SimulatedLadder(elos.tolist(), players, seed)
        wanted = (matches_each or inf) * bots / players
        ladder.play(lambda: ladder.matches >= wanted)  # noqa: B023
        ratings = ladder.ratings()
        played += ladder.matches * players / bots / ladders
        ours += _misordered(ratings, elos) / ladders
        covered += np.mean([_covers(ratings, bot, elo) for bot, elo in enumerate(elos)]) / ladders
        tables = _random_tables(bots, players, int(ladder.matches * factors[-1]), rng)
        ranks = _ranks(elos[tables], rng)
        for place, count in enumerate((ladder.matches * factors).astype(int)):
            theirs[place] += (
                _misordered(_rated(bots, tables[:count], ranks[:count]), elos) / ladders
            )
    # Mistakes fall with a power of the matches.
    slope, start = np.polyfit(np.log(factors), np.log(theirs), 1)
    share = float(np.exp((start - np.log(ours)) / slope))
    return Comparison(share, float(covered), ours, played)


def _random_tables(bots: int, players: int, count: int, rng: np.random.Generator) -> Integers:
    """Seats the bots afresh for every match, and all equally often."""
    each = bots // players
    orders = rng.permuted(np.tile(np.arange(bots), (count // each + 1, 1)), axis=1)
    return orders[:, : each * players].reshape(-1, players)[:count]


def _ranks(elos: Floats, rng: np.random.Generator) -> Integers:
    return 1 + (-rng.gumbel(elos / ELO_A_UNIT)).argsort(axis=1).argsort(axis=1)


def _rated(bots: int, tables: Integers, ranks: Integers, prior: float = DEFAULT_PRIOR) -> Ratings:
    matches = Matches(tables, ranks, np.arange(len(ranks)))
    return rate_matches(list(map(str, range(bots))), [matches], prior)


def _misordered(ratings: Ratings, elos: Floats) -> float:
    ranked = elos[[rating.bot for rating in ratings.ranked]]
    return float(np.triu(ranked[:, None] < ranked).sum() / (len(elos) * (len(elos) - 1) / 2))


def _covers(ratings: Ratings, bot: int, elo: float) -> bool:
    lower, upper = ratings.interval(bot)
    return (lower is None or lower <= elo) and (upper is None or elo <= upper)
