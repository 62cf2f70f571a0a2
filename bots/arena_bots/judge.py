"""What `tournament analyse` asks of a game's judge, and how to answer from noisy playouts."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from arena_bots.strategy import AnyTurn

_Z_95 = 1.96


class Verdict(NamedTuple):
    """A judge's opinion of one action. Chances run from 0 to 1, and a draw is a share of a win."""

    #: The action that the judge prefers, which may be the one that was played.
    best: Any
    #: The seat's chance of winning after `best`.
    chance: float
    #: That chance, less the one after the action played. Noise may take it below 0.
    cost: float = 0.0
    #: Half the width of the cost's 95% interval.
    error: float = 0.0


class Judge(NamedTuple):
    #: Takes a turn, and the action that was played in it. Its only luck must be `turn.rng`.
    verdict: Callable[[AnyTurn, Any], Verdict]
    #: Names the phase of the game that a view is in. Without it, a match is cut into thirds.
    phase: Callable[[Any], str] | None = None
    #: Raised whenever its verdicts change, so that cached ones are not used.
    revision: int = 1


def measured(best: Any, after_best: Sequence[float], after_played: Sequence[float]) -> Verdict:
    """The verdict of paired playouts, given as the seat's shares of first place.

    They must have had no part in choosing `best`, since the best of noisy estimates is too high.
    """
    losses = [ours - theirs for ours, theirs in zip(after_best, after_played, strict=True)]
    cost, count = fmean(losses), len(losses)
    variance = sum((loss - cost) ** 2 for loss in losses) / max(1, count - 1)
    # Playouts that all agree may still have missed a rare deal.
    noise = (variance + 1 / count) / count
    return Verdict(best, fmean(after_best), cost, _Z_95 * math.sqrt(noise))
