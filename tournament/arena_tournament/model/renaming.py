"""A stored plan, after one of its bots has got another name."""

from dataclasses import replace
from typing import TypeVar

from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.model.version import BotVersion

Value = TypeVar("Value")


def with_new_name(plan: Plan, old: str, new: str) -> Plan:
    renaming = _Renaming(old, new)
    launching = plan.launching
    if launching:
        specs = {
            board: {name: replace(spec, name=name) for name, spec in renaming.keys(by_name).items()}
            for board, by_name in launching.specs.items()
        }
        launching = replace(launching, specs=specs)
    return replace(plan, boards=tuple(map(renaming.board, plan.boards)), launching=launching)


class _Renaming:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new

    def name(self, name: str) -> str:
        return self._new if name == self._old else name

    def keys(self, by_name: dict[str, Value]) -> dict[str, Value]:
        return {self.name(name): value for name, value in by_name.items()}

    def version(self, version: BotVersion) -> BotVersion:
        return replace(version, name=self.name(version.name))

    def board(self, board: BoardPlan) -> BoardPlan:
        return replace(
            board,
            entrants=tuple(sorted(map(self.version, board.entrants), key=lambda one: one.name)),
            withdrawn=tuple(replace(gone, bot=self.name(gone.bot)) for gone in board.withdrawn),
            anchor=(self.name(board.anchor[0]), board.anchor[1]) if board.anchor else None,
            gauntlet=tuple(map(self.name, board.gauntlet)),
            failed_builds=tuple(map(self.name, board.failed_builds)),
            untried=tuple(map(self.name, board.untried)),
            about=self.keys(board.about),
            seeding=tuple(
                replace(
                    seed,
                    name=self.name(seed.name),
                    version=self.version(seed.version) if seed.version else None,
                )
                for seed in board.seeding
            ),
        )
