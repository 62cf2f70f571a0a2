"""The generalised sequential probability ratio test, on pairs of matches with swapped seats."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from arena_tournament.model.errors import SettingError

Model = Literal["logistic", "normalized"]
Verdict = Literal["stronger", "not_stronger", "undecided"]

#: The test looks at its counts after this many pairs. An exact ratio after every pair would cost
#: more than a fast match does.
PAIRS_A_LOOK = 5
#: A pair's mean score, for each of the five counts.
_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
_STANDS_FOR_ZERO = 0.001
_MOST_ELO = {"logistic": 1000, "normalized": 100}


@dataclass(frozen=True)
class Hypotheses:
    """The two gains that a test decides between.

    A gain of `elo0` passes at a rate of `alpha`, and one of `elo1` fails at a rate of `beta`.
    """

    elo0: float = 0.0
    elo1: float = 20.0
    alpha: float = 0.05
    beta: float = 0.05
    model: Model = "logistic"

    def __post_init__(self) -> None:
        most = _MOST_ELO[self.model]
        if not (abs(self.elo0) <= most and abs(self.elo1) <= most):
            raise SettingError(
                f"{{elo0}} and {{elo1}} must be within ±{most} in the {self.model} model"
            )
        if self.elo0 >= self.elo1:
            raise SettingError(f"{{elo0}} ({self.elo0:g}) must be below {{elo1}} ({self.elo1:g})")
        for name, rate in (("alpha", self.alpha), ("beta", self.beta)):
            if not 0 < rate < 0.5:
                raise SettingError(f"{{{name}}} is a rate above 0 and below 0.5, such as 0.05")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which the test ends."""
        alpha, beta = self.alpha, self.beta
        return math.log(beta) - math.log1p(-alpha), math.log1p(-beta) - math.log(alpha)

    def log_likelihood_ratio(self, pentanomial: Sequence[int]) -> float:
        """Computes the ratio from the numbers of pairs in which the first bot scored 0, 1/2, 1, 3/2
        and 2.
        """
        if not any(pentanomial):
            return 0.0
        counts = [count or _STANDS_FOR_ZERO for count in pentanomial]
        seen = [count / sum(counts) for count in counts]
        likeliest = _with_mean if self.model == "logistic" else _with_normalized_mean
        null, alternative = likeliest(seen, self.elo0), likeliest(seen, self.elo1)
        return _dot(counts, [math.log(p1 / p0) for p0, p1 in zip(null, alternative, strict=True)])


@dataclass
class SequentialTest:
    """A test in progress.

    Give it the pairs in the order in which they were scheduled: quick ones are not typical.
    """

    hypotheses: Hypotheses
    pentanomial: list[int] = field(default_factory=lambda: [0] * len(_SCORES))
    verdict: Verdict = "undecided"

    @property
    def pairs(self) -> int:
        return sum(self.pentanomial)

    @property
    def llr(self) -> float:
        return self.hypotheses.log_likelihood_ratio(self.pentanomial)

    def add(self, half_points: int) -> None:
        """Counts a pair, by twice the first bot's score in it."""
        self.pentanomial[half_points] += 1
        if self.pairs % PAIRS_A_LOOK == 0:
            self.look()

    def look(self) -> None:
        llr, (lower, upper) = self.llr, self.hypotheses.bounds
        if not lower < llr < upper:
            self.verdict = "stronger" if llr >= upper else "not_stronger"


def _with_mean(seen: Sequence[float], elo: float) -> list[float]:
    mean = 1 / (1 + 10 ** (-elo / 400))
    return _constrained(seen, [score - mean for score in _SCORES])


def _with_normalized_mean(seen: Sequence[float], elo: float) -> list[float]:
    """Finds the likeliest distribution with this normalized Elo.

    The constraint depends on the answer's own spread, so it is linearised until that settles.
    """
    lead_in_deviations = math.sqrt(2) * elo * math.log(10) / 800
    fitted = [1 / len(_SCORES)] * len(_SCORES)
    for _ in range(100):
        mean = _dot(fitted, _SCORES)
        squares = [(score - mean) ** 2 for score in _SCORES]
        deviation = math.sqrt(_dot(fitted, squares))
        excess = [
            score - 0.5 - lead_in_deviations * (deviation + square / deviation) / 2
            for score, square in zip(_SCORES, squares, strict=True)
        ]
        before, fitted = fitted, _constrained(seen, excess)
        if math.dist(before, fitted) < 1e-11:
            break
    return fitted


def _constrained(seen: Sequence[float], excess: Sequence[float]) -> list[float]:
    """The distribution that makes `seen` likeliest, among those that give `excess` a mean of 0.

    It is seen / (1 + multiplier * excess). Newton's method finds the multiplier, within a bracket.
    """
    low, high, multiplier = -1 / max(excess), -1 / min(excess), 0.0
    for _ in range(200):
        mean = slope = 0.0
        for share, value in zip(seen, excess, strict=True):
            ratio = value / (1 + multiplier * value)
            mean += share * ratio
            slope += share * ratio * ratio
        if mean * mean <= 1e-24 * slope:
            break
        low, high = (multiplier, high) if mean > 0 else (low, multiplier)
        multiplier += mean / slope
        if not low < multiplier < high:
            multiplier = (low + high) / 2
    fitted = [share / (1 + multiplier * value) for share, value in zip(seen, excess, strict=True)]
    return [share / sum(fitted) for share in fitted]


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(left, right, strict=True))
