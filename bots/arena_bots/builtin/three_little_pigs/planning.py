"""The best play of one turn, by the network's judgement of each way in which it can end."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from arena_bots.builtin.three_little_pigs.dice import SYMBOLS, Floats, Rolling
from arena_bots.builtin.three_little_pigs.endings import (
    PRICES,
    Ending,
    blow_endings,
    build_endings,
)
from arena_bots.builtin.three_little_pigs.features import SPIN_CHANCES, features
from arena_bots.builtin.three_little_pigs.network import PLACE, WIN, Network
from arena_games.three_little_pigs import MATERIALS, PARTS, Action, Player, View
from arena_games.three_little_pigs.choices import blows
from arena_games.three_little_pigs.pieces import Dice
from arena_games.three_little_pigs.scoring import rescored, result_of

#: Winning comes first, but a seat that cannot win still plays for its place.
_PLACE_WEIGHT: Final = 0.2

#: By hand and basket: 0 if the hand can pay for it, and otherwise more than any ending is worth.
_UNAFFORDABLE: Final = 10 * (SYMBOLS[:, None] < PRICES).any(axis=2).astype(np.float32)


def judge(network: Network, view: View, endings: Sequence[Ending]) -> Floats:
    """A row for each ending: its worth to the active seat, then every seat's prospects."""
    table, over = features(view, endings, view.turns_played + 1)
    prospects = network.run(table).prospects
    for place in np.flatnonzero(over).tolist():
        prospects[place] = _final_prospects(view, endings[place])
    own = prospects[:, view.active_seat]
    worths = own[:, WIN] + _PLACE_WEIGHT * own[:, PLACE]
    return np.column_stack((worths, prospects.reshape(len(endings), -1)))


def _final_prospects(view: View, ending: Ending) -> list[tuple[float, float]]:
    players = list(view.players)
    players[ending.seat] = Player(ending.houses, ending.rewards)
    ranks = result_of(rescored(players, ending.seat, view.options.advanced)).ranks
    return [
        (
            (rank == 1) / ranks.count(1),
            (len(ranks) - rank - (ranks.count(rank) - 1) / 2) / (len(ranks) - 1),
        )
        for rank in ranks
    ]


class Plan:
    """The active seat's whole turn, solved for whatever the dice will show.

    Given `unspent`, it considers only what those dice can build.
    """

    def __init__(self, network: Network, view: View, unspent: Dice | None = None) -> None:
        self.builds = build_endings(view, unspent)
        self._blows = blows(view.active_seat, view.players) if unspent is None else ()
        worths = judge(network, view, self.builds + blow_endings(view, self._blows))
        self._baskets = [ending.basket for ending in self.builds]
        self._build_worths, spins = worths[: len(self.builds)], worths[len(self.builds) :]
        #: A row of `judge` for each legal blow.
        self.blow_worths: Floats = SPIN_CHANCES @ spins.reshape(-1, len(MATERIALS), worths.shape[1])

    def rolling(self) -> Rolling:
        best = (self._build_worths[:, 0] - _UNAFFORDABLE[:, self._baskets]).argmax(axis=1)
        wolf = self.blow_worths if self._blows else self._build_worths[:1]
        return Rolling(self._build_worths[best], wolf[wolf[:, 0].argmax()])

    def best_builds(self, unspent: Dice) -> tuple[Action, ...]:
        too_dear = ([unspent.count(part) for part in PARTS] < PRICES).any(axis=1)
        worths = np.where(too_dear[self._baskets], -1, self._build_worths[:, 0])
        return self.builds[int(worths.argmax())].builds

    def best_blow(self) -> Action:
        return self._blows[int(self.blow_worths[:, 0].argmax())]
