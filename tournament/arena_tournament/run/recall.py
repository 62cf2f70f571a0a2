"""Joins a run's line-ups to what its results folder holds, before anything is played."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena_tournament.hosting.given import Given
from arena_tournament.model.bot import Bot
from arena_tournament.model.plan import BoardPlan, PlanKind
from arena_tournament.run.lineup import Lineup
from arena_tournament.run.outdated import outdated_lines
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.terminal import notify


def recall(lineups: Sequence[Lineup], results: Results | None, given: Given) -> list[str]:
    """Settles the bots' versions, and reads what these have played.

    Returns the lines that say what will stop counting.
    """
    for lineup in lineups:
        for name, (version, spec) in lineup.bots.items():
            lineup.bots[name] = Bot(given.numbered(version, spec, results), spec)
        if results is not None:
            lineup.recall(results)
    return [] if results is None else list(outdated_lines(lineups, results, given))


def begin_run(lineups: Sequence[Lineup], store: StoreWriter, private: Sequence[Path]) -> Given:
    """Recalls, and marks the stored plan with the bots that await their trial.

    However the trials end, the league then lacks these bots until its tables are planned.
    """
    store.check_folder()
    with Results(store.folder) as results:
        plan = results.plan
        given = Given(store.folder, plan.given, private, writer=True)
        for line in recall(lineups, results, given):
            notify(line)
        untried = {lineup.board.name: lineup.plan for lineup in lineups if lineup.untried}
        if not untried or plan.kind is PlanKind.LADDER:
            return given
        tables = {board.name: results.current_tables_in_rounds(board.name) for board in plan.boards}
    boards = [_awaiting(board, untried.pop(board.name, None)) for board in plan.boards]
    if boards:
        boards += [replace(new, entrants=(), failed_builds=()) for new in untried.values()]
        tables |= {name: [] for name in untried}
    store.set_plan(replace(plan, boards=tuple(boards), given=given.states), tables)
    return given


def _awaiting(earlier: BoardPlan, coming: BoardPlan | None) -> BoardPlan:
    if coming is None:
        return earlier
    withdrawn = tuple(gone for gone in earlier.withdrawn if gone.bot not in coming.untried)
    return replace(earlier, untried=coming.untried, withdrawn=withdrawn)
