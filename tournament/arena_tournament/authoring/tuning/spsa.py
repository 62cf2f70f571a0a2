"""Simultaneous perturbation (SPSA): climbs a noisy score, with every parameter moved at once.

Each range is scaled to run from 0 to 1. A round tries pairs of opposite nudges from the centre, and
the centre then moves along each axis towards the side that scored better.
"""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from arena_tournament.model.parameter import Parameter

Values = tuple[Parameter, ...]

#: A parameter's signs in a round's four pairs. Being orthogonal, they keep up to four parameters'
#: effects wholly apart. Further parameters share them, with other partners in each round.
_SIGNS = ((1, 1, 1, 1), (1, -1, 1, -1), (1, 1, -1, -1), (1, -1, -1, 1))
VARIANTS = 2 * len(_SIGNS)
#: An axis's nudge and its largest step are this share of its range, over a power of its age.
_FIRST_SHARE, _NUDGE_DECAY, _STEP_DECAY = 0.45, 0.6, 0.8
#: An axis ages a little in each round, and much when it turns back (Kesten's rule). So a far best
#: value is reached in long steps, and a near one in short steps.
_AGE_A_ROUND, _AGE_A_TURN = 0.05, 2.5
#: A slope of so many standard errors gets about 70% of the largest step.
_CLEAR_SLOPE = 2.0
#: The centre may pass the end of a range by this share of a nudge, so that noise does not keep it
#: off a best value that lies there.
_OVERSHOOT = 0.5
#: In the estimate, each centre weighs this much of the one after it.
_MEMORY = 0.6


class Score(NamedTuple):
    """A variant's points, of 1 for a win, against the one opponent."""

    points: float
    matches: int

    @property
    def log_odds(self) -> float:
        return math.log((self.points + 0.5) / (self.matches - self.points + 0.5))

    @property
    def variance(self) -> float:
        return 1 / (self.points + 0.5) + 1 / (self.matches - self.points + 0.5)


class Spsa:
    """Searches the ranges of `parameters`, from their present values. Equal seeds search alike."""

    def __init__(self, parameters: Values, seed: bytes) -> None:
        self._parameters, self._seed = parameters, seed
        self._centre = list(map(_position, parameters))
        self._mean, self._weight = list(self._centre), 0.0
        self._ages, self._last_moves = [1.0] * len(parameters), [0.0] * len(parameters)
        self._rounds = 0

    @property
    def estimate(self) -> Values:
        """The values at the mean of the latest centres, which is steadier than the last alone."""
        return self._at(self._mean) if self._rounds else self._parameters

    def variants(self) -> list[Values]:
        """Lists this round's variants. Each is followed by its opposite."""
        axes = list(zip(self._centre, self._nudges(), self._signs(), strict=True))
        return [
            self._at([centre + side * signs[pair] * nudge for centre, nudge, signs in axes])
            for pair in range(len(_SIGNS))
            for side in (1, -1)
        ]

    def take(self, scores: Sequence[Score]) -> None:
        """Moves on by the variants' scores."""
        pairs = zip(scores[::2], scores[1::2], strict=True)
        leads = [one.log_odds - opposite.log_odds for one, opposite in pairs]
        error = math.sqrt(sum(score.variance for score in scores))
        self._weight = 1 + _MEMORY * self._weight
        for axis, (nudge, signs) in enumerate(zip(self._nudges(), self._signs(), strict=True)):
            slope = sum(sign * lead for sign, lead in zip(signs, leads, strict=True))
            # A step that goes by the slope's certainty needs no guess at how much Elo is at stake.
            move = slope / math.hypot(slope, _CLEAR_SLOPE * error)
            self._ages[axis] += _AGE_A_ROUND + _AGE_A_TURN * max(0, -move * self._last_moves[axis])
            self._last_moves[axis] = move
            centre = self._centre[axis] + move * _FIRST_SHARE / self._ages[axis] ** _STEP_DECAY
            self._centre[axis] = _clamped(centre, -_OVERSHOOT * nudge, 1 + _OVERSHOOT * nudge)
            self._mean[axis] += (self._centre[axis] - self._mean[axis]) / self._weight
        self._rounds += 1

    def _nudges(self) -> list[float]:
        nudges = (_FIRST_SHARE / age**_NUDGE_DECAY for age in self._ages)
        # Any less, and a whole number could be the same on both sides.
        return [
            max(nudge, 0.501 / _width(parameter)) if isinstance(parameter.default, int) else nudge
            for parameter, nudge in zip(self._parameters, nudges, strict=True)
        ]

    def _signs(self) -> list[list[int]]:
        rng = random.Random(self._seed + b"%d" % self._rounds)
        axes = len(self._parameters)
        flips = [rng.choice((1, -1)) for _ in range(axes)]
        return [
            [flip * sign for sign in _SIGNS[place % len(_SIGNS)]]
            for place, flip in zip(rng.sample(range(axes), axes), flips, strict=True)
        ]

    def _at(self, positions: Sequence[float]) -> Values:
        return tuple(map(_moved, self._parameters, positions))


def _limits(parameter: Parameter) -> tuple[float, float]:
    assert parameter.least is not None and parameter.most is not None
    return parameter.least, parameter.most


def _width(parameter: Parameter) -> float:
    least, most = _limits(parameter)
    return most - least


def _position(parameter: Parameter) -> float:
    return (float(parameter.value) - _limits(parameter)[0]) / _width(parameter)


def _moved(parameter: Parameter, position: float) -> Parameter:
    least, most = _limits(parameter)
    value = least + position * _width(parameter)
    if isinstance(parameter.default, int):
        return parameter._replace(value=round(_clamped(value, least, most)))
    # To a thousandth of the range or finer, which is more than matches can tell.
    value = round(value, 3 - math.floor(math.log10(_width(parameter))))
    return parameter._replace(value=_clamped(value, least, most) + 0.0)


def _clamped(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
