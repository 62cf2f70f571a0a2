"""`--out`: a comparison's matches as a results folder, from which it can also be continued."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import BotVersion
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter

_TITLE = "Comparison: "


class KeptMatches:
    def __init__(
        self, store: StoreWriter, tally: Tally, conditions: Conditions, bots: Sequence[BotVersion]
    ) -> None:
        self._store, self._tally, self._conditions = store, tally, conditions
        self._entrants = tuple(bots)
        self._table = self.plan_for(tally.most_pairs)

    def plan_for(self, pairs: int) -> int:
        """Makes so many pairs the ones that count. Returns their table's id."""
        board = BoardPlan(self._conditions, self._entrants, pairs, tables=1)
        table = tuple(entrant.name for entrant in self._entrants)
        plan = Plan(_title(self._tally), (board,))
        return self._store.set_plan(plan, {board.name: [table]})[board.name][table]

    def add(self, block: Block, result: BlockResult) -> None:
        first = block.numbers.start
        self._store.add_blocks([(self._table, first, not result.unconfined, result.packed)])


def check_folder(folder: Path) -> None:
    """Refuses a league's folder: a comparison would take the place of its leaderboard."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise InputError(f"--out needs a folder, but {existing} is a file")
    with suppress(NoResultsError), Results(folder) as results:
        if not results.plan.name.startswith(_TITLE):
            raise InputError(f"{folder} holds a league's results; give --out another folder")


@contextmanager
def keep_matches(
    folder: Path, tally: Tally, conditions: Conditions, bots: Sequence[BotVersion]
) -> Iterator[KeptMatches]:
    """Counts what the folder already holds of these very bots. `bots` are in order of name."""
    with StoreWriter(folder, _title(tally)) as store:
        kept = KeptMatches(store, tally, conditions, bots)
        with Results(folder) as results:
            tally.count(results.matches())
        yield kept
        if tally.finished:
            kept.plan_for(tally.test.pairs)


def _title(tally: Tally) -> str:
    return _TITLE + " against ".join(tally.names)
