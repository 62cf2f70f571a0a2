"""`--out`: a comparison's matches as a results folder, from which it can also be continued."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.hosting.given import Given
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.plan import BoardPlan, Plan, PlanKind
from arena_tournament.model.version import BotVersion
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter


class StoredComparison:
    def __init__(
        self,
        store: StoreWriter,
        tally: Tally,
        conditions: Conditions,
        bots: Sequence[BotVersion],
        specs: Sequence[LaunchSpec] = (),
    ) -> None:
        self.store, self._tally, self._conditions = store, tally, conditions
        with Results(store.folder) as results:
            self.given = Given(store.folder, results.plan.given, [store.folder], writer=True)
            numbered = [
                self.given.numbered(version, spec, results)
                for version, spec in zip(bots, specs, strict=False)
            ]
        #: They cover what the bots' specs give them, as this folder numbers it.
        self.versions = tuple(numbered or bots)
        self._table = self.plan_for(tally.most_pairs)

    def plan_for(self, pairs: int) -> int:
        """Makes so many pairs the ones that count. Returns their table's id."""
        entrants = tuple(sorted(self.versions, key=lambda version: version.name))
        board = BoardPlan(self._conditions, entrants, pairs, tables=1)
        table = tuple(version.name for version in entrants)
        plan = Plan(_title(self._tally), (board,), PlanKind.COMPARISON, given=self.given.states)
        return self.store.set_plan(plan, {board.name: [table]})[board.name][table]

    def add(self, block: Block, result: BlockResult) -> None:
        self.store.add_result(self._table, block, result)


def check_folder(folder: Path) -> None:
    """Refuses a league's folder: a comparison would take the place of its leaderboard."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise InputError(f"--out needs a folder, but {existing} is a file")
    with suppress(NoResultsError), Results(folder, untouched=True) as results:
        if results.plan.kind != PlanKind.COMPARISON:
            raise InputError(f"{folder} holds a league's results; give --out another folder")


@contextmanager
def open_stored_comparison(
    folder: Path,
    tally: Tally,
    conditions: Conditions,
    bots: Sequence[BotVersion],
    specs: Sequence[LaunchSpec] = (),
) -> Iterator[StoredComparison]:
    """Counts what the folder already holds of these very bots. `bots` are by slot."""
    with StoreWriter(folder, _title(tally), PlanKind.COMPARISON) as store:
        stored = StoredComparison(store, tally, conditions, bots, specs)
        with Results(folder) as results:
            tally.count(results.matches())
        yield stored
        stored.given.warn_of_changes()
        if tally.finished:
            stored.plan_for(tally.test.pairs)


def _title(tally: Tally) -> str:
    return "Comparison: " + " against ".join(tally.names)
