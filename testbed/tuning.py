"""Bots with a known best, for `tournament tune`: simulated ones, and a real one."""

import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena_tournament.authoring.tuning.rounds import Rounds, Verdict
from arena_tournament.authoring.tuning.spsa import Values
from arena_tournament.model.parameter import Parameter

Point = Sequence[float]


class Landscape(NamedTuple):
    """How a simulated bot's Elo follows its values, each on a range from 0 to 1."""

    #: What the start has lost against the best.
    lost: float
    #: The share of that which is lost at a point, given the start and the best.
    share_lost: Callable[[Point, Point, Point], float]
    parameters: int = 3
    #: Where each best value may lie, and how far from it the start is.
    best: tuple[float, float] = (0.6, 0.9)
    distance: tuple[float, float] = (0.45, 0.6)


def _cone(point: Point, start: Point, best: Point) -> float:
    return math.dist(point, best) / math.dist(start, best)


def _bowl(point: Point, start: Point, best: Point) -> float:
    return _cone(point, start, best) ** 2


def _plateau(point: Point, start: Point, best: Point) -> float:
    return min(1.0, _bowl(point, start, best) / 0.6**2)


def _ratios(point: Point, start: Point, best: Point) -> float:
    point, start, best = ([math.log(1.01 - x) for x in one] for one in (point, start, best))
    return min(2.0, _bowl(point, start, best))


def _slope(point: Point, start: Point, best: Point) -> float:
    return (sum(best) - sum(point)) / (sum(best) - sum(start))


LANDSCAPES = {
    "a smooth hill, 200 Elo lost": Landscape(200, _bowl),
    "the same, 60 Elo lost": Landscape(60, _bowl),
    "the same, 700 Elo lost": Landscape(700, _bowl),
    "a sharp peak": Landscape(200, _cone),
    "no slope near the start": Landscape(200, _plateau),
    "the best at the ranges' ends": Landscape(200, _slope, best=(1, 1)),
    "a narrow ridge near the ends": Landscape(200, _ratios, best=(0.88, 0.97)),
    "a start near the best, 80 Elo lost": Landscape(80, _bowl, 3, (0.3, 0.7), (0.1, 0.1)),
    "ten parameters": Landscape(200, _bowl, parameters=10),
}
NO_EFFECT = Landscape(0, _bowl)


class SimulatedRun(NamedTuple):
    #: The true gain.
    gained: float
    #: Whether the check's interval holds it.
    covered: bool
    claimed: bool


def simulate(landscape: Landscape, matches: int, seed: int) -> SimulatedRun:
    """Tunes a simulated bot. Every third parameter is a whole number, from 0 to 20."""
    rng = random.Random(seed)
    best = [rng.uniform(*landscape.best) for _ in range(landscape.parameters)]
    positions = (place - rng.uniform(*landscape.distance) for place in best)
    start = tuple(
        Parameter(f"p{n}", round(20 * x), round(20 * x), 0, 20)
        if n % 3 == 2
        else Parameter(f"p{n}", x, x, 0, 1)
        for n, x in enumerate(positions)
    )

    def elo(values: Values) -> float:
        point, first = ([float(p.value) / (p.most or 1) for p in one] for one in (values, start))
        return landscape.lost * (1 - landscape.share_lost(point, first, best))

    rounds = Rounds(start, matches, has_opponent=False, seed=rng.randbytes(8))
    while round_ := rounds.next_round():
        results = {}
        for bot, other in round_.meetings:
            win = 1 / (1 + 10 ** ((elo(round_.bots[other]) - elo(round_.bots[bot])) / 400))
            shares = (1 - win) ** 2, 0, 2 * win * (1 - win), 0, win**2
            pairs = rng.choices(range(5), shares, k=round_.deals)
            results[bot, other] = [pairs.count(halves) for halves in range(5)]
        rounds.take(round_, results)
    gain, gained = rounds.gain(), elo(rounds.answer)
    assert gain is not None
    lower, upper = gain.interval
    covered = (lower is None or lower <= gained) and (upper is None or gained <= upper)
    return SimulatedRun(gained, covered, gain.verdict is Verdict.BETTER)


#: The real bot is `greedy`, but plays at random the more often,
#: the further its values are from these.
BEST = {"greed": 1.4, "fear": -0.5, "depth": 9}
_BOT_FILE = """\
games: [hanamikoji]
command: python bot.py
params:
  greed: {default: 0.2, min: 0, max: 2}
  fear: {default: 0.7, min: -1, max: 1}
  depth: {default: 2, min: 1, max: 12}
"""
_BOT = """\
from arena_bots import params, run
from arena_bots.builtin.hanamikoji import greedy
from arena_bots.strategy import RawIndex

BEST, WIDTHS = {best}, {{"greed": 2, "fear": 2, "depth": 11}}
squares = (((value - BEST[name]) / WIDTHS[name]) ** 2 for name, value in params().items())
RANDOM_SHARE = {share}


def choose(turn):
    if turn.seed % 1009 < 1009 * RANDOM_SHARE:
        return RawIndex(turn.seed // 1009 % turn.message.action_count)
    return greedy.choose(turn)


run(choose)
"""


def write_bot(folder: Path, parameters_matter: bool = True) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bot.yaml").write_text(_BOT_FILE)
    share = "sum(squares) / 1.6" if parameters_matter else "0.5"
    (folder / "bot.py").write_text(_BOT.format(best=BEST, share=share))
    return folder
