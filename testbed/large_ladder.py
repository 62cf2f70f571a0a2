"""Makes up a ladder's matches and stores them, since playing millions takes too long."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from arena_games.registry import game_class
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.ladder import LADDER, Entrance, LadderPlan, LadderState
from arena_tournament.model.plan import BoardPlan, Plan, PlanKind, Withdrawal
from arena_tournament.model.table import Round
from arena_tournament.model.version import BotVersion
from arena_tournament.ratings.elo import ELO_A_UNIT
from arena_tournament.store.ladder_writer import LadderWriter
from testbed.ladder_simulation import SimulatedLadder
from testbed.large_store import MadeUpBlocks


class MadeUpLadder:
    """Writes a ladder of one board. Its matches replay, and the stronger tend to win them."""

    def __init__(
        self, writer: LadderWriter, game: str = "hanamikoji", players: int = 2, paired: bool = False
    ) -> None:
        rules = game_class(game).rules_version
        self.conditions = Conditions(game, game, rules, players, {}, 1, 5, 2**31, paired, True, "")
        #: What is done next is dated so.
        self.now = datetime(2030, 1, 1, tzinfo=UTC)
        self.anchor: tuple[str, float] | None = None
        self._writer, self._round = writer, 0
        self._versions: dict[int, BotVersion] = {}
        self._strength: dict[str, float] = {}
        self._current: dict[str, int] = {}
        self._entrances: list[Entrance] = []
        self._withdrawn: list[Withdrawal] = []
        self._blocks = MadeUpBlocks(self.conditions, self._strength)

    def enter(self, name: str, version: str, elo: float, identity: str = "") -> int:
        """Makes a version its bot's current one, and returns the store's number for it."""
        entrant = BotVersion(name, version, identity=identity)
        (number,) = self._writer.version_ids([entrant])
        self._versions[number], self._current[name] = entrant, number
        self._strength[str(number)] = elo / ELO_A_UNIT
        self._entrances.append(Entrance(number, f"{self.now:%Y-%m-%dT%H:%M:%SZ}"))
        return number

    def withdraw(self, name: str, reason: str) -> None:
        del self._current[name]
        self._withdrawn.append(Withdrawal(name, reason))

    def play(self, names: Sequence[str], deals: int) -> None:
        self.play_versions([self._current[name] for name in names], deals)

    def play_versions(self, numbers: Sequence[int], deals: int) -> None:
        self._round += 1
        slots = sorted(numbers, key=lambda number: self._versions[number].identity)
        table = self._writer.table_id(self.conditions, slots, Round(LADDER, self._round))
        block = self._blocks.make(tuple(map(str, slots)), deals)
        self._writer.add_blocks([(table, 0, True, block)], self.now.isoformat())

    def store_plan(self, state: LadderState = LadderState.RESTING) -> None:
        entrants = tuple(self._versions[number] for _, number in sorted(self._current.items()))
        board = BoardPlan(self.conditions, entrants, 100, 0, tuple(self._withdrawn), self.anchor)
        board = replace(board, ladder=LadderPlan(state, tuple(self._entrances)))
        self._writer.set_ladder(Plan("Made-up ladder", (board,), PlanKind.LADDER))


def write_large_ladder(folder: Path, teams: int, versions: int) -> Mapping[tuple[str, str], float]:
    """Writes the tables that the real scheduler chooses until each version is settled.

    Each day every team hands in a version that is about 30 Elo better. Returns the true Elos, by
    name and version.
    """
    rng, truth = np.random.default_rng(0), {}
    simulated = SimulatedLadder(rng.normal(1500, 300, teams).tolist())
    with LadderWriter(folder, "Made-up ladder") as writer:
        ladder, stored = MadeUpLadder(writer), {}
        for day in range(versions):
            for team, own in enumerate(simulated.field.current):
                if day:
                    own = simulated.replace(own, simulated.elos[own] + rng.normal(30, 60))
                key = f"team-{team:03}", f"{day + 1:016x}"
                truth[key] = simulated.elos[own]
                stored[own] = ladder.enter(*key, truth[key], f"team\t{team}")
                if day and team % 10 == 0:
                    simulated.play()
            simulated.play()
            for table, ranks in simulated.played:
                ladder.play_versions([stored[own] for own in table], len(ranks) // 2)
            simulated.played.clear()
            ladder.now += timedelta(days=1)
        ladder.store_plan()
    return truth
